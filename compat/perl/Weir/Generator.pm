# The steps from a model file to a C++ file.
package Weir::Generator;
use strict;
use warnings;

use JSON::PP ();

use SPL::CodeGen;
use SPL::CodeGenHelper;
use SPL::Helper;
use SPL::Msg;
use Weir::Bundles;
use Weir::CodeGen::Frame;
use Weir::Cpp;
use Weir::Files qw(readFile writeFile);
use Weir::Listing;
use Weir::Model;
use Weir::Output;
use Weir::Report qw(fail);
use Weir::Template;

# IBM has a file for each of these. Here they are defined elsewhere, or fail at their first call.
my @MODULES_WITHOUT_FILES = map {"SPL/Operator/Instance/$_.pm"} qw(
    Annotation CatchContext ConsistentRegionContext Context EventTimeContext Expression ExpressionTree
    ExpressionTreeCppGenVisitor ExpressionTreeEvaluator ExpressionTreeVisitor InputAttribute InputPort
    OperatorInstance OptionalContext OutputAttribute OutputPort Parameter RuntimeConstant SourceLocation
    StateVariable Toolkit TupleValue
);

sub run {
    my @arguments = @_;
    if (@arguments != 2) {
        print {*STDERR} "usage: generate MODEL.json OUT.cc\n";
        exit 2;
    }
    my ($modelFile, $cppFile) = @arguments;
    Weir::Report::supervise({file => $modelFile, line => 1}, sub { generate($modelFile, $cppFile) });
    return;
}

sub generate {
    my ($modelFile, $cppFile) = @_;
    my $model   = Weir::Model::build(readModel($modelFile));
    my $context = $model->{context};
    Weir::Report::setFallback($context->{location});

    $INC{$_} //= __FILE__ for @MODULES_WITHOUT_FILES;
    unshift @INC, $context->{operatorDirectory}, "$context->{toolkitDirectory}/impl/nl/include";
    Weir::Bundles::provide($context->{toolkitDirectory});

    # A template may change the working directory.
    $cppFile = "$context->{outputDirectory}/$cppFile" if $cppFile !~ m{^/};

    my $output = Weir::Output::capture();
    for my $part ([header => 'h'], [implementation => 'cpp']) {
        my $name = "$context->{name}_$part->[1]";
        my $file = "$context->{operatorDirectory}/$name.cgt";
        Weir::Template::run($file, $name, $model);
        Weir::Report::stopAfterErrors();
        Weir::CodeGen::Frame::checkComplete($part->[0], $file);
        $output->endLine();
    }

    my $cpp = Weir::Cpp::withoutExceptionSpecifications($output->text());
    writeFile($cppFile,
        Weir::Listing::withLineDirectives($cpp, $output->origins())
            . "\n#define WEIR_COMPAT_THREADS " . Weir::Cpp::threadUse($cpp) . "\n");
    return;
}

sub readModel {
    my ($file) = @_;
    my $json  = readFile($file);
    my $model = eval { JSON::PP->new->boolean_values(0, 1)->decode($json) };
    fail('the model is not a JSON object') if ref $model ne 'HASH';
    fail('the model has no scope')         if !defined $model->{scope};
    for my $field (qw(name operatorDirectory toolkitDirectory)) {
        fail("the model has no context.$field") if !defined $model->{context}{$field};
    }
    makeBytes(\$model);
    return $model;
}

# Perl would hand a decoded path to the system in its internal UTF-8 form.
sub makeBytes {
    my ($slot) = @_;
    my $value = $$slot;
    if    (ref $value eq 'HASH')  { makeBytes(\$_) for values %$value }
    elsif (ref $value eq 'ARRAY') { makeBytes(\$_) for @$value }
    elsif (defined $value)        { utf8::downgrade($$slot, 1) }
    return;
}

1;
