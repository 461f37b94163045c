# IBM's code generation API: gathers the functions of Weir::CodeGen::*, and adds the messages.
package SPL::CodeGen;
use strict;
use warnings;

use Symbol qw(qualify_to_ref);

use SPL::CodeGen::Type;
use SPL::CodeGenHelper;
use Weir::CodeGen::Expressions qw(:api);
use Weir::CodeGen::Frame       qw(:api);
use Weir::CodeGen::KeyClass    qw(:api);
use Weir::CodeGen::Schemas     qw(:api);
use Weir::CodeGen::Tuples      qw(:api);
use Weir::CodeGen::Windows     qw(:api);
use Weir::Report ();

our $USER_ERROR = 2;
our $sawError   = 0;

sub hasEventTimeContext {
    my ($model) = @_;
    return $model->getContext()->getOptionalContext('EventTime') ? 1 : 0;
}

# The text and the place of a message given as a format, its arguments and perhaps a source location.
sub parseMessage {
    my ($format, @arguments) = @_;
    my $where = SPL::CodeGenHelper::isSourceLocation($arguments[-1]) ? pop @arguments : undef;
    no warnings;    # templates are loose with their arguments

    # A lone % in a message without arguments is most likely part of an SPL expression.
    return (@arguments ? sprintf($format, @arguments) : $format =~ s/%%/%/gr, $where);
}

my $error    = sub { $sawError = 1; Weir::Report::error(parseMessage(@_)) };
my $exit     = sub { Weir::Report::fail(parseMessage(@_)) };
my $warn     = sub { Weir::Report::warning(parseMessage(@_)) };
my %messages = (
    print   => sub { Weir::Report::note((parseMessage(@_))[0]) },
    println => sub { Weir::Report::note((parseMessage(@_))[0] . "\n") },
    warn    => $warn,
    warnln  => $warn,
    error   => $error,
    errorln => $error,
    exit    => $exit,
    exitln  => $exit,
);
for my $name (qw(print println warn warnln)) {
    $messages{"${name}Verbose"} = sub { $messages{$name}->(@_) if $SPL::CodeGenHelper::verboseMode };
}
*{qualify_to_ref($_)} = $messages{$_} for keys %messages;

1;
