# The $model of a template: the operator instance, with its parameters and expressions.
package Weir::Model;
use strict;
use warnings;

use Weir::Model::Classes qw(adopt collection define fixed flag);
use Weir::Model::Context;
use Weir::Model::Ports;

define(
    'OperatorInstance',
    getContext => 'context',
    collection(Parameter  => 'parameters', 'named'),
    collection(InputPort  => 'inputs'),
    collection(OutputPort => 'outputs'),
);

define('Parameter', getName => 'name', getSourceLocation => 'location', collection(Value => 'values'));

define(
    'Expression',
    getSourceLocation          => 'location',
    getCppType                 => 'cppType',
    getSPLType                 => 'splType',
    getCppExpression           => 'cpp',
    getSPLExpression           => 'spl',
    getParameterExpressionMode => 'mode',
    hasSPLExpressionTree       => fixed(0),
    hasRuntimeConstants        => sub { $_[0]{cpp} =~ /\blit\$\d/ ? 1 : 0 },
    map { $_ => flag($_) } qw(hasFunctions hasSideEffects readsState hasStreamAttributes hasNestedCustomOutputFunction),
);

define('SourceLocation', getFileName => 'file', getLine => 'line', getColumn => 'column', isValid => flag('file'));

# Turns the decoded JSON into objects, in place.
sub build {
    my ($model) = @_;
    $model->{$_} //= [] for qw(parameters inputs outputs);
    adopt(OperatorInstance => $model);
    adopt(Parameter        => @{$model->{parameters}});
    adopt(Expression       => map { @{$_->{values}} } @{$model->{parameters}});
    Weir::Model::Ports::build($model);
    Weir::Model::Context::build($model);
    return $model;
}

1;
