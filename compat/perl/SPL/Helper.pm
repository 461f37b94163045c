# What the generated module of a message set calls. Messages are always in their default language.
package SPL::Helper;
use strict;
use warnings;

# Fills in {0} or {0,number}, and undoubles apostrophes. A place with no argument stays.
sub substitute {
    my ($text, @arguments) = @_;
    return $text =~ s/''/'/gr =~ s/\{(\d+)(?:,[^{}]*)?\}/$1 < @arguments ? $arguments[$1] \/\/ '' : "{$1}"/ger;
}

# The arguments before the reference to the default text only serve to find a translation.
sub SPLFormattedMessage {
    my @arguments = @_;
    shift @arguments while @arguments && ref $arguments[0] ne 'SCALAR';
    my $text = shift @arguments // \'';
    return substitute($$text =~ s/\n\z//r, @arguments);
}

sub SPLFormattedMessageWithResname {
    my @arguments = @_;
    return SPLFormattedMessage(@arguments);
}

1;
