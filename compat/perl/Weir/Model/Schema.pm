# A port's tuple type as the XML that getSchema returns.
package Weir::Model::Schema;
use strict;
use warnings;

use SPL::CodeGen::Type;

my $NAMESPACE = 'http://www.ibm.com/xmlns/prod/streams/spl/tupleType';

sub element {
    my ($tag, $properties, @children) = @_;
    return "<$tag$properties>" . join('', @children) . "</$tag>";
}

# A primitive type is a property of its holder, and any other a child, perhaps within $wrapper. Gives both.
sub held {
    my ($type, $property, $wrapper) = @_;
    return (qq{ $property="$type"}, '') if SPL::CodeGen::Type::isPrimitive($type);
    return ('', $wrapper ? element($wrapper, '', composite($type)) : composite($type));
}

sub composite {
    my ($type) = @_;
    my ($kind) = $type =~ /\A(\w+)/;
    my $tag = "tt:$kind";
    return element($tag, '', attributes($type)) if $kind eq 'tuple';

    my ($first, $values) = SPL::CodeGen::Type::parts($type, $kind);
    my ($properties, $children) =
          $kind eq 'map'      ? held($first, 'keyType', 'tt:key')
        : $kind eq 'optional' ? held($first, 'type')
        :                       held($first, 'elementType');
    my ($more, $rest) = $values ? held($values, 'valueType', 'tt:value') : ('', '');
    my $bound = SPL::CodeGen::Type::getBound($type);
    return element($tag, ($bound ? qq{ bound="$bound"} : '') . $properties . $more, $children, $rest);
}

sub attributes {
    my ($tuple) = @_;
    my @types = SPL::CodeGen::Type::getAttributeTypes($tuple);
    my @elements;
    for my $name (SPL::CodeGen::Type::getAttributeNames($tuple)) {
        my ($property, $child) = held(shift @types, 'type');
        push @elements, element('tt:attr', qq{ name="$name"$property}, $child);
    }
    return @elements;
}

# The prefix is declared, or a parser that knows namespaces would refuse it.
sub ofPort {
    my ($port, $root) = @_;
    return element($root, qq{ xmlns:tt="$NAMESPACE"}, attributes($port->getSPLTupleType())) . "\n";
}

1;
