# C++ that builds and submits an output tuple from the port's assignments.
package Weir::CodeGen::Tuples;
use strict;
use warnings;

use Exporter qw(import);

use List::Util qw(all any);

use SPL::CodeGenHelper;

our @EXPORT_OK = qw(
    hasSideEffectInAssignments hasStreamAttributeInAssignments getOutputTupleCppInitializer
    getOutputTupleCppAssignments getOutputTupleCppAssignmentsWithSideEffects isInputTupleForwarded
    emitSubmitOutputTuple emitSubmitCachedOutputTuple
);
our %EXPORT_TAGS = (api => \@EXPORT_OK);

sub assigned {
    my ($port) = @_;
    return grep { $_->hasAssignment() } @{$port->getAttributes()};
}

sub anyValue {
    my ($property, @attributes) = @_;
    return (any { $_->{$property} } map { @{$_->{values}} } @attributes) ? 1 : 0;
}

# An output function that the user wrote is a call of a C++ function of that name.
sub valueOf {
    my ($attribute) = @_;
    my @values = map { $_->getCppExpression() } @{$attribute->{values}};
    return "$attribute->{function}(" . join(', ', @values) . ')' if $attribute->{function} && !$attribute->{isDefault};
    return $values[0] // "$attribute->{cppType}()";
}

sub setters {
    my ($tuple, @attributes) = @_;
    return join '', map { "$tuple.set_$_->{name}(" . valueOf($_) . '); ' } @attributes;
}

sub hasSideEffectInAssignments {
    my ($port) = @_;
    return anyValue(hasSideEffects => assigned($port));
}

sub hasStreamAttributeInAssignments {
    my ($port) = @_;
    return anyValue(hasStreamAttributes => assigned($port));
}

sub getOutputTupleCppInitializer {
    my ($port) = @_;
    return '' if !assigned($port);
    return join ', ', map { SPL::CodeGenHelper::ensureValue($_->getSPLType(), valueOf($_)) } @{$port->getAttributes()};
}

sub getOutputTupleCppAssignments {
    my ($tuple, $port) = @_;
    return setters($tuple, assigned($port));
}

sub getOutputTupleCppAssignmentsWithSideEffects {
    my ($tuple, $port, $wanted) = @_;
    my $varies = sub { anyValue(hasSideEffects => @_) || anyValue(hasStreamAttributes => @_) };
    return setters($tuple, grep { !$varies->($_) == !$wanted } assigned($port));
}

sub isInputTupleForwarded {
    my ($output, $input, $checkMutation) = @_;
    return 0 if !$input || $input->getCppTupleType() ne $output->getCppTupleType();
    return 0 if $checkMutation && $output->getMutationAllowed() > $input->getMutationAllowed();
    my $tuple = $input->getCppTupleName();
    return (all { valueOf($_) eq "$tuple.get_$_->{name}()" } @{$output->getAttributes()}) ? 1 : 0;
}

# Submits the input tuple if it will do, and else $tuple after the statements $preparation.
sub emitSubmit {
    my ($output, $input, $tuple, $preparation) = @_;
    ($tuple, $preparation) = ($input->getCppTupleName(), '') if isInputTupleForwarded($output, $input, 1);
    print "{ ${preparation}submit($tuple, $output->{index}); }\n";
    return;
}

sub emitSubmitOutputTuple {
    my ($output, $input) = @_;
    my $type = "OPort$output->{index}Type";

    # "T otuple(...)" could be read as the declaration of a function.
    return emitSubmit($output, $input, 'otuple', "$type otuple = $type(" . getOutputTupleCppInitializer($output) . '); ');
}

sub emitSubmitCachedOutputTuple {
    my ($tuple, $output, $input) = @_;
    return emitSubmit($output, $input, $tuple, getOutputTupleCppAssignments($tuple, $output));
}

1;
