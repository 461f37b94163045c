# The $model of a template: the operator instance, with its parameters and expressions.
package Weir::Model;
use strict;
use warnings;

use Weir::Model::Classes qw(adopt collection define flag);
use Weir::Model::Context;
use Weir::Model::Ports;
use Weir::Model::Trees;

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
    hasSPLExpressionTree       => flag('tree'),
    getSPLExpressionTree       => 'tree',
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
    my @holders = (@{$model->{parameters}}, map { @{$_->{attributes}} } @{$model->{outputs}});
    Weir::Model::Trees::build($_) for map { $_->{tree} // () } map { @{$_->{values}} } @holders;
    return $model;
}

1;
