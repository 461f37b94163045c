# Questions about an SPL type, given as text such as "tuple<int32 a,list<rstring>[4] b>".
package SPL::CodeGen::Type;
use strict;
use warnings;

use Symbol qw(qualify_to_ref);

my $BOUND    = qr/\[\d+\]/;
my $INTEGRAL = qr/u?int(?:8|16|32|64)/;
my $FLOAT    = qr/float(?:32|64)/;
my $DECIMAL  = qr/decimal(?:32|64|128)/;
my $COMPLEX  = qr/complex(?:32|64)/;
my $STRING   = qr/rstring$BOUND?|ustring/;

my %PREDICATES = (
    isOptional      => qr/optional<.*>/,
    isComposite     => qr/(?:list|set|map|tuple|optional)<.*/,
    isPrimitive     => qr/(?!(?:list|set|map|tuple|optional)<).*/,
    isCollection    => qr/(?:list|set|map)<.*/,
    isBounded       => qr/.*>$BOUND/,
    hasBound        => qr/.*$BOUND/,
    isString        => $STRING,
    isOrdered       => qr/$INTEGRAL|$FLOAT|$DECIMAL|$STRING|timestamp|enum\{.*/,
    isNumeric       => qr/$INTEGRAL|$FLOAT|$DECIMAL|$COMPLEX/,
    isIntegral      => $INTEGRAL,
    isFloatingpoint => qr/$FLOAT|$DECIMAL/,
    isFloat         => $FLOAT,
    isDecimal       => $DECIMAL,
    isComplex       => $COMPLEX,
    isSigned        => qr/(?=i)$INTEGRAL/,
    isUnsigned      => qr/(?=u)$INTEGRAL/,
    isTuple         => qr/tuple<.*>/,
    isEnum          => qr/enum\{.*\}/,
    isXml           => qr/xml(?:<.*>)?/,
    isRString       => qr/rstring/,
    isBString       => qr/rstring$BOUND/,
    isUString       => qr/ustring/,
    hasBoundedSetOrMap => qr/.*\b(?:set|map)(<(?:[^<>]++|(?-1))*>)$BOUND.*/,
    (map { ("is\u$_" => qr/$_<.*>/, "isB\u$_" => qr/$_<.*>$BOUND/) } qw(list set map)),
    (   map { ("is\u$_" => qr/$_/) }
            qw(boolean timestamp blob int8 int16 int32 int64 uint8 uint16 uint32 uint64
            float32 float64 decimal32 decimal64 decimal128 complex32 complex64)
    ),
);
for my $name (keys %PREDICATES) {
    my $pattern = $PREDICATES{$name};
    *{qualify_to_ref($name)} = sub { ($_[0] // '') =~ /\A$pattern\z/ ? 1 : 0 };
}

# The comma-separated parts between the brackets of a type whose constructor matches $kind.
sub parts {
    my ($type, $kind) = @_;
    my ($inside) = ($type // '') =~ /\A(?:$kind)[<{](.*)[>}]$BOUND?\z/ or return;
    my ($depth, @parts) = (0, '');
    for my $token ($inside =~ /"[^"]*"|\w+|./g) {
        $depth += ($token eq '<' || $token eq '{') - ($token eq '>' || $token eq '}');
        if ($token eq ',' && !$depth) { push @parts, '' }
        else                          { $parts[-1] .= $token }
    }
    return @parts;
}

sub part {
    my ($type, $kind, $index) = @_;
    my @parts = parts($type, $kind);
    return $parts[$index];
}

sub getUnderlyingType { my ($type) = @_; return part($type, 'optional', 0) }
sub getElementType    { my ($type) = @_; return part($type, 'list|set', 0) }
sub getKeyType        { my ($type) = @_; return part($type, 'map',      0) }
sub getValueType      { my ($type) = @_; return part($type, 'map',      1) }
sub getEnumValues     { my ($type) = @_; return parts($type, 'enum') }

sub getAttributeTypes {
    my ($type) = @_;
    return map {s/ \S+\z//r} parts($type, 'tuple');
}

sub getAttributeNames {
    my ($type) = @_;
    return map {s/.* //r} parts($type, 'tuple');
}

sub getBound {
    my ($type)  = @_;
    my ($bound) = ($type // '') =~ /\[(\d+)\]\z/;
    return $bound;
}

sub getSchema {
    my ($type)   = @_;
    my ($schema) = ($type // '') =~ /\Axml<"(.*)">\z/;
    return $schema;
}

1;
