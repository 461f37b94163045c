# The nodes of an expression's tree, and the visitors that walk it.
package Weir::Model::Trees;
use strict;
use warnings;

use Symbol qw(qualify_to_ref);

use Weir::Model::Classes qw(adopt define flag);
use Weir::Report         qw(fail);

my $TREE = 'SPL::Operator::Instance::ExpressionTree';

sub part {
    my ($index) = @_;
    return sub { $_[0]{parts}[$index] };
}

# The methods that give a list of nodes or names, and one of them.
sub listed {
    my ($noun, $field) = @_;
    return ("get${noun}s" => $field, "get${noun}At" => sub { $_[0]{$field}[$_[1]] });
}

my $count    = sub { scalar @{$_[0]{keys} // $_[0]{parts}} };
my %ONE      = (getExpression => part(0));
my %TWO      = (getLhs => part(0), getRhs => part(1));
my %ELEMENTS = (getNumberOfElements => $count, listed(Literal => 'parts'));

my %EXPRESSIONS = (
    Attribute => {getLhs => part(0), getAttributeName => 'text'},
    Binary    => {getOp  => 'text',  %TWO},
    Call      => {
        getFunctionName      => sub { join '::', $_[0]{space} || (), $_[0]{text} },
        getNumberOfArguments => $count,
        listed(Argument => 'parts'),
    },
    Conditional   => {getCondition => part(0), getLhs => part(1), getRhs => part(2)},
    Enum          => {getName      => 'spl',   getValue => 'number'},
    Stream        => {getName      => 'name',  getPort  => 'port'},
    StreamHistory => {getStream    => part(0), getDepth => 'depth'},
    Subscript     => {getLower     => part(1), getUpper => part(2), isSlice => flag('slice'), %ONE},
    Symbol        => {getSymbol    => 'spl'},
    UnwrapOrElse  => \%TWO,
    (map { $_ => \%ONE } qw(Cast IsPresent Unwrap)),
    (map { $_ => {getOp => 'text', %ONE} } qw(Postfix Prefix Unary)),
);
my %LITERALS = (
    Expression => \%ONE,
    List       => \%ELEMENTS,
    Map        => {getNumberOfElements => $count, listed(Key => 'keys'), listed(Value => 'values')},
    Primitive  => {getValue => 'spl'},
    Set        => \%ELEMENTS,
    Tuple      => {listed(Attribute => 'names'), %ELEMENTS},
);

sub defineNode {
    my ($class, $parent, $methods) = @_;
    define("ExpressionTree::$class", %$methods);
    *{qualify_to_ref('ISA', "${TREE}::$class")} = [$parent];
    return;
}

define(
    'ExpressionTree',
    getKind    => 'kind',
    getType    => 'type',
    getCppCode => 'cpp',
    toString   => 'spl',
    (map { ("is$_"          => flag(kind  => lcfirst)) } 'Literal', keys %EXPRESSIONS),
    (map { ("is${_}Literal" => flag(class => "${_}Literal")) } keys %LITERALS),
);
defineNode(Literal => $TREE, {getLiteralKind => sub { lc($_[0]{class} =~ s/Literal//r) =~ s/expression/expn/r }});
defineNode($_,            $TREE,              $EXPRESSIONS{$_}) for keys %EXPRESSIONS;
defineNode("${_}Literal", "${TREE}::Literal", $LITERALS{$_})    for keys %LITERALS;

my $visitParts = sub {
    my ($self, $node) = @_;
    $self->visit($_) for grep {defined} @{$node->{parts}};
    return;
};
define(
    'ExpressionTreeVisitor',
    new   => sub { bless {}, ref $_[0] || $_[0] },
    visit => sub {
        my ($self, $node) = @_;
        my $method = "visit_$node->{class}" . ($node->isLiteral() ? '' : 'Expression');
        return $self->$method($node);
    },
    (map { ("visit_${_}Expression" => $visitParts) } keys %EXPRESSIONS),
    (map { ("visit_${_}Literal"    => $visitParts) } keys %LITERALS),
);

# A node's C++ is not made of its parts', so a subclass could not replace those.
define(
    'ExpressionTreeCppGenVisitor',
    new => sub {
        fail("a subclass of ${TREE}CppGenVisitor is not provided by Weir") if $_[0] ne "${TREE}CppGenVisitor";
        return bless {cpp => ''}, $_[0];
    },
    visit      => sub { $_[0]{cpp} .= $_[1]{cpp} // fail('the operator model does not ask for cppCode') },
    append     => sub { $_[0]{cpp} .= $_[1] },
    getCppCode => 'cpp',
);

# Whatever stands in a literal is a literal too.
sub asLiteral {
    my ($node) = @_;
    return $node if $node->{class} =~ /Literal\z/;
    return +{%$node, class => 'PrimitiveLiteral'} if $node->{class} eq 'Enum';
    return +{%$node, class => 'ExpressionLiteral', parts => [$node]};
}

# Turns the decoded JSON into objects, in place.
sub build {
    my ($node) = @_;
    my $class = $node->{class};
    $node->{kind}  = $class =~ /Literal\z/ ? 'literal' : lcfirst $class;
    $node->{parts} = [+{%$node, class => 'Stream'}] if $class eq 'StreamHistory';
    my $parts = $node->{parts};
    @$parts = map { asLiteral($_) } @$parts if $class =~ /\A(?:List|Set|Map|Tuple)Literal/;
    if ($class eq 'MapLiteral') {
        @$node{qw(keys values)} = ([], []);
        push @{$node->{$_ % 2 ? 'values' : 'keys'}}, $parts->[$_] for 0 .. $#$parts;
    }
    build($_) for grep {defined} @$parts;
    return adopt("ExpressionTree::$class" => $node);
}

1;
