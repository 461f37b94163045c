# Checks a port's attributes against rules, each a hash with a name, a type or list of types, or both.
package Weir::CodeGen::Schemas;
use strict;
use warnings;

use Exporter qw(import);

use List::Util qw(any);

use Weir::Report qw(error);

our @EXPORT_OK   = qw(checkMinimalSchema checkMaximalSchema checkAnySchema);
our %EXPORT_TAGS = (api => \@EXPORT_OK);

sub typesOf {
    my ($rule) = @_;
    return ref $rule->{type} ? @{$rule->{type}} : $rule->{type} // ();
}

sub satisfies {
    my ($attribute, $rule) = @_;
    my @types = typesOf($rule);
    return 0 if defined $rule->{name} && $rule->{name} ne $attribute->getName();
    return !@types || any { $_ eq $attribute->getSPLType() } @types;
}

sub complain {
    my ($port, $text) = @_;
    my $side = $port->isa('SPL::Operator::Instance::InputPort') ? 'input' : 'output';
    return error("$side port $port->{index} $text", $port->getSourceLocation());
}

sub checkMinimalSchema {
    my ($port, @rules) = @_;
    for my $rule (@rules) {
        next if any { satisfies($_, $rule) } @{$port->getAttributes()};
        my $types = join ' or ', typesOf($rule);
        complain($port,
            'needs an attribute' . (defined $rule->{name} ? " '$rule->{name}'" : '') . ($types && " of type $types"));
    }
    return;
}

sub checkMaximalSchema {
    my ($port, @rules) = @_;
    for my $attribute (@{$port->getAttributes()}) {
        next if any { satisfies($attribute, $_) } @rules;
        complain($port, "cannot have the attribute '$attribute->{name}' of type $attribute->{splType}");
    }
    return;
}

sub checkAnySchema {
    my ($port, @rules) = @_;
    for my $attribute (@{$port->getAttributes()}) {
        my @named = grep { ($_->{name} // '') eq $attribute->getName() } @rules;
        next if !@named || any { satisfies($attribute, $_) } @named;
        my $types = join ' or ', map { typesOf($_) } @named;
        complain($port, "needs its attribute '$attribute->{name}' to be $types, not $attribute->{splType}");
    }
    return;
}

1;
