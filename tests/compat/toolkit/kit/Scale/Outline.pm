# A visitor that spells the shape of an expression's tree.
package Outline;
use strict;
use warnings;

use base qw(SPL::Operator::Instance::ExpressionTreeVisitor);

sub node {
    my ($self, $label, @parts) = @_;
    return "$label(" . join(', ', map { ref $_ ? $self->visit($_) : $_ } @parts) . ')';
}

sub visit_PrimitiveLiteral  { return $_[1]->getValue() }
sub visit_StreamExpression  { return 'Stream ' . $_[1]->getName() }
sub visit_ExpressionLiteral { return $_[0]->node('Expression', $_[1]->getExpression()) }
sub visit_ListLiteral       { return $_[0]->node('List', @{$_[1]->getLiterals()}) }
sub visit_MapLiteral        { return $_[0]->node('Map', $_[1]->getKeyAt(0), $_[1]->getValueAt(0)) }

sub visit_AttributeExpression   { return $_[0]->node('Attribute ' . $_[1]->getAttributeName(), $_[1]->getLhs()) }
sub visit_BinaryExpression      { return $_[0]->node('Binary ' . $_[1]->getOp(), $_[1]->getLhs(), $_[1]->getRhs()) }
sub visit_CallExpression        { return $_[0]->node('Call ' . $_[1]->getFunctionName(), @{$_[1]->getArguments()}) }
sub visit_ConditionalExpression { return $_[0]->node('Conditional', map { $_[1]->$_() } qw(getCondition getLhs getRhs)) }
sub visit_SubscriptExpression   { return $_[0]->node('Subscript', $_[1]->getExpression(), $_[1]->getLower()) }
sub visit_UnaryExpression       { return $_[0]->node('Unary ' . $_[1]->getOp(), $_[1]->getExpression()) }

sub visit_TupleLiteral {
    my ($self, $tuple) = @_;
    return $self->node('Tuple',
        map { $tuple->getAttributeAt($_) . ' ' . $self->visit($tuple->getLiteralAt($_)) } 0 .. $tuple->getNumberOfElements() - 1);
}

1;
