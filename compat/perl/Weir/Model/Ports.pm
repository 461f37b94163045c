# The ports of an operator instance and their attributes.
package Weir::Model::Ports;
use strict;
use warnings;

use SPL::Operator::Instance::Window;
use Weir::Model::Classes qw(adopt collection define fixed flag);
use Weir::Model::Schema;

my %PORT = (
    getSourceLocation  => 'location',
    getIndex           => 'index',
    getCppTupleType    => 'cppType',
    getSPLTupleType    => 'splType',
    getSchema          => \&Weir::Model::Schema::ofPort,
    getMutationAllowed => flag('mutable'),
    getFacade          => fixed(0),
    collection(Attribute => 'attributes', 'named'),
);
my %ATTRIBUTE = (getName => 'name', getCppType => 'cppType', getSPLType => 'splType');

define(
    'InputPort', %PORT,
    getCppTupleName => sub {"iport\$$_[0]{index}"},
    isControl       => flag('control'),
    hasTupleLogic   => flag('hasTupleLogic'),
    hasPunctLogic   => flag('hasPunctLogic'),
    hasHistory      => flag('history'),
    getHistory      => 'history',
    hasWindow       => flag('window'),
    getWindow       => 'window',
);

define(
    'OutputPort', %PORT,
    getCppTupleName                  => sub {"oport\$$_[0]{index}"},
    getFinalPunctuationPortScopes    => 'finalScope',
    getNumberOfFinalPunctuationPorts => sub { scalar @{$_[0]{finalScope} // []} },
);

define('InputAttribute', %ATTRIBUTE);

define(
    'OutputAttribute', %ATTRIBUTE,
    hasAssignment                               => flag('assignment'),
    hasAssignmentWithOutputFunction             => flag('function'),
    getAssignmentOutputFunctionName             => 'function',
    getAssignmentSourceLocation                 => 'location',
    getAssignmentValue                          => sub { $_[0]{values}[0] },
    getAssignmentOutputFunctionParameterValues  => 'values',
    getAssignmentOutputFunctionParameterValueAt => sub { $_[0]{values}[$_[1] // 0] },
);

sub build {
    my ($model) = @_;
    while (my ($index, $port) = each @{$model->{inputs}}) {
        $port->{index} = $index;
        adopt(InputPort      => $port);
        adopt(InputAttribute => @{$port->{attributes}});
        SPL::Operator::Instance::Window::build($port->{window}, $index) if $port->{window};
    }
    while (my ($index, $port) = each @{$model->{outputs}}) {
        $port->{index} = $index;
        adopt(OutputPort => $port);
        for my $attribute (@{$port->{attributes}}) {
            %$attribute = (values => [], %$attribute, %{$attribute->{assignment} // {}});
            adopt(OutputAttribute => $attribute);
            adopt(Expression      => @{$attribute->{values}});
        }
    }
    return;
}

1;
