# IBM's own messages. Weir has no catalog of them, so each is spelled from its name and arguments.
package SPL::Msg;
use strict;
use warnings;

use Symbol qw(qualify_to_ref);

our $AUTOLOAD;

sub spell {
    my ($name, @arguments) = @_;
    my $text = lc($name =~ s/.*:://r =~ s/^STDTK_//r =~ tr/_/ /r);
    return @arguments ? "$text: " . join(', ', map { $_ // '' } @arguments) : $text;
}

# A call without parentheses compiles only if the function exists by then.
sub declareNamesIn {
    my ($perl) = @_;
    for my $name ($perl =~ /\b(SPL::Msg::[A-Z][A-Z0-9_]*)\b/g) {
        *{qualify_to_ref($name)} = sub { spell($name, @_) } if !defined &{$name};
    }
    return;
}

sub AUTOLOAD {
    my @arguments = @_;
    return spell($AUTOLOAD, @arguments);
}

1;
