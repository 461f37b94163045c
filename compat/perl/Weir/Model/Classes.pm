# Makes the classes SPL::Operator::Instance::* out of tables, as most of their methods only read the model.
package Weir::Model::Classes;
use strict;
use warnings;

use Exporter qw(import);
use Symbol   qw(qualify_to_ref);

our @EXPORT_OK = qw(adopt collection define fixed flag);

my $PREFIX = 'SPL::Operator::Instance::';

# Each method is a function, or the name of the field that it returns.
sub define {
    my ($class, %methods) = @_;
    for my $name (keys %methods) {
        my $method = $methods{$name};
        *{qualify_to_ref($name, $PREFIX . $class)} = ref $method ? $method : sub { $_[0]{$method} };
    }
    return;
}

# Makes objects of those of the hashes that are there, and of their locations.
sub adopt {
    my ($class, @hashes) = @_;
    for my $hash (grep {defined} @hashes) {
        bless $hash, $PREFIX . $class;
        bless $hash->{location}, "${PREFIX}SourceLocation" if $hash->{location};
    }
    return;
}

# A method that tells, as 1 or 0, whether a field is true or, if $value is given, has that value.
sub flag {
    my ($field, $value) = @_;
    return sub { (defined $value ? ($_[0]{$field} // '') eq $value : $_[0]{$field}) ? 1 : 0 };
}

sub fixed {
    my ($value) = @_;
    return sub {$value};
}

# getXs, getNumberOfXs, getXAt and, for things with names, getXByName.
sub collection {
    my ($noun, $field, $named) = @_;
    my $byName = sub {
        my ($self, $name) = @_;
        my ($found) = grep { $_->{name} eq ($name // '') } @{$self->{$field}};
        return $found;
    };
    return (
        "get${noun}s"         => sub { $_[0]{$field} //= [] },
        "getNumberOf${noun}s" => sub { scalar @{$_[0]{$field} // []} },
        "get${noun}At"        => sub { $_[0]{$field}[$_[1] // 0] },
        $named ? ("get${noun}ByName" => $byName) : (),
    );
}

1;
