# Runs compat/perl/generate on an operator that is written into a temporary toolkit.
package Harness;
use strict;
use warnings;

use Cwd            qw(realpath);
use Exporter       qw(import);
use File::Basename qw(dirname);
use File::Path     qw(make_path);
use File::Temp     qw(tempdir);
use JSON::PP       ();
use Test::More;

our @EXPORT_OK = qw(evaluates expression fails framed generate location model);

my $GENERATE = realpath(dirname(__FILE__) . '/../../../compat/perl/generate');

sub location {
    my ($line) = @_;
    return {file => 'Main.spl', line => $line, column => 3};
}

sub expression {
    my ($cpp, $type, %more) = @_;
    return {cpp => $cpp, spl => 'x', splType => $type, cppType => "SPL::$type", location => location(9), %more};
}

# One input with a window, one output that forwards it and one that computes.
sub model {
    my @attributes = map { +{name => $_->[0], splType => $_->[1], cppType => "SPL::$_->[1]"} } [a => 'int32'], [b => 'rstring'];
    my %port       = (cppType => 'T', splType => 'tuple<int32 a,rstring b>');
    my @reads      = map { expression("iport\$0.get_$_->{name}()", $_->{splType}, hasStreamAttributes => 1) } @attributes;
    my $output     = sub {
        my @assignments = @_;
        my @assigned    = map { +{assignment => $assignments[$_], %{$attributes[$_]}} } 0, 1;
        return {location => location(6), attributes => \@assigned, %port};
    };
    my $window = {
        location    => location(5),
        kind        => 'sliding',
        partitioned => JSON::PP::true,
        eviction    => {kind => 'delta', size => expression('lit$0', 'int32'), attribute => $reads[0]},
        settings    => {tupleCount => expression('lit$1', 'int32')},
    };
    return {
        scope      => 'Op5',
        context    => {kind => 'ns::Op', name => 'Op', location => location(2), checkpointingKind => 'none'},
        parameters => [
            {name => 'key',  location => location(7), values => \@reads},
            {name => 'size', location => location(8), values => [expression('SPL::int32(5)', 'int32', constant => '5')]},
        ],
        inputs  => [{location => location(4), attributes => \@attributes, window => $window, %port}],
        outputs => [
            $output->(map { +{values => [$_]} } @reads),
            $output->(
                {function => 'Max',  values    => [expression('f()', 'int32', hasSideEffects => 1)]},
                {function => 'Last', isDefault => 1, values => [$reads[1]]}
            ),
        ],
    };
}

# A template whose first line is the first of $body.
sub framed {
    my ($part, $body) = @_;
    return "$body\n<%SPL::CodeGen::${part}Prologue(\$model); SPL::CodeGen::${part}Epilogue(\$model);%>\n";
}

sub slurp {
    my ($path) = @_;
    open my $in, '<:raw', $path or return '';
    my $bytes = do { local $/ = undef; <$in> };
    close $in;
    return $bytes;
}

# Options: h and cpp (the text before an empty frame), files (by path in the toolkit), model, json, toolkit (its folder).
# The toolkit's path is cut from the results.
sub generate {
    my %option  = @_;
    my $scratch = realpath(tempdir(CLEANUP => 1));
    my $toolkit = "$scratch/" . ($option{toolkit} // 'kit');
    my $model   = $option{model} // model();
    @{$model->{context}}{qw(toolkitDirectory operatorDirectory)} = ($toolkit, "$toolkit/Op");
    my %files = (
        'Op/Op_h.cgt'   => framed(header         => $option{h}   // ''),
        'Op/Op_cpp.cgt' => framed(implementation => $option{cpp} // ''),
        '../model.json' => $option{json} // JSON::PP->new->ascii->encode($model),
        %{$option{files} // {}},
    );
    make_path($toolkit);
    for my $name (keys %files) {
        make_path(dirname("$toolkit/$name"));
        open my $out, '>:raw', "$toolkit/$name" or die "$name: $!";
        print {$out} $files{$name};
        close $out;
    }
    system 'sh', '-c', 'cd "$1" && "$2" "$3" model.json out.cc 2>errors', 'sh', $scratch, $^X, $GENERATE;
    my %result = (status => $? >> 8);
    @result{qw(cpp errors bundle)} = map { slurp("$scratch/$_") =~ s{\Q$scratch\E/(?:kit/(?:Op/)?)?}{}gr } qw(out.cc errors Words.h);
    return \%result;
}

# Checks pairs of a Perl expression in a template and its values, joined by "|".
sub evaluates {
    my ($pairs, %option) = @_;
    my @cases  = map { [@$pairs[2 * $_, 2 * $_ + 1]] } 0 .. @$pairs / 2 - 1;
    my $names  = '<%my ($in) = @{$model->getInputPorts()}; my ($same, $out) = @{$model->getOutputPorts()};%>';
    my $result = generate(%option, cpp => join '', $names, map {"[[<%=join '|', map { \$_ // 'undef' } $_->[0]%>]]\n"} @cases);
    is($result->{errors}, '', 'no messages');
    my @values = $result->{cpp} =~ s/^#line.*\n//gmr =~ /\[\[(.*?)\]\]$/gms;
    is($values[$_], $cases[$_][1], $cases[$_][0]) for 0 .. $#cases;
    return $result;
}

sub fails {
    my ($pattern, %option) = @_;
    my $result = generate(%option);
    return like("$result->{status} $result->{cpp}$result->{errors}", qr/\A2 $pattern/, "fails with $pattern");
}

1;
