# Errors and warnings in the form "file:line: severity: text", and the exit status.
# A place is a hash with a file and a line.
package Weir::Report;
use strict;
use warnings;

use Exporter       qw(import);
use File::Basename qw(dirname);

our @EXPORT_OK = qw(callSite error fail notProvided warning);

my $FAILURE = 2;
my $HOME    = dirname(dirname(__FILE__));
my ($fallback, $errors, $running, %realName);

# The place for a message when no template is running.
sub setFallback {
    my ($where) = @_;
    $fallback = $where if $where && $where->{file};
    return;
}

# The name under which Perl knows a template: its #line has no escapes.
sub perlName {
    my ($file) = @_;
    my $name = $file =~ s/(["\n])/sprintf '%%%02X', ord $1/ger;
    $realName{$name} = $file;
    return $name;
}

sub isOurs {
    my ($file) = @_;
    return $file eq $0 || $file =~ m{^\Q$HOME\E/(?:Weir|SPL)/} || $file =~ /^\(eval /;
}

# The nearest caller that belongs to the toolkit.
sub callSite {
    my $depth = 0;
    while (my (undef, $file, $line) = caller $depth++) {
        last if $file eq __FILE__ && (caller $depth - 1)[3] eq '(eval)';
        return {file => $realName{$file} // $file, line => $line} if !isOurs($file);
    }
    return $fallback;
}

sub note {
    my ($text) = @_;
    local $\ = undef;
    utf8::encode($text) if $text =~ /[^\x00-\xff]/;
    print {*STDERR} $text;
    return;
}

sub report {
    my ($severity, $text, $where) = @_;
    $where = callSite() if !$where || !$where->{file};
    $text =~ s/\A\s+|\s+\z//ga;
    return note("$where->{file}:$where->{line}: $severity: $text\n");
}

sub warning {
    my ($text, $where) = @_;
    return report('warning', $text, $where);
}

sub error {
    my ($text, $where) = @_;
    $errors++;
    return report('error', $text, $where);
}

# Exits and does not die, so that an eval in a template cannot swallow the failure.
sub fail {
    my ($text, $where) = @_;
    error($text, $where);
    return stopAfterErrors();
}

sub notProvided {
    my ($name) = @_;
    return fail("$name is not provided by Weir");
}

sub stopAfterErrors {
    error('the template reported an error') if !$errors && $SPL::CodeGen::sawError;
    CORE::exit $FAILURE if $errors;
    return;
}

# Splits what Perl says into [text, place] pairs. $site stands in where it names no place in the toolkit.
sub parsePerlMessage {
    my ($message, $site) = @_;
    $message =~ s/ \(\@INC (?:contains|entries checked): [^\n]*\)(?= at )//;
    $message =~ s/^(?:BEGIN failed--|Compilation failed in require|Execution of .* aborted).*\n//gm;
    $message =~ s/^Undefined subroutine &(SPL::\S+) called/$1 is not provided by Weir/;
    $message =~ s/^Can't locate object method "(\w+)" via package "(SPL::[\w:]+)"(?: \(perhaps.*?\))?/$2::$1 is not provided by Weir/;
    $message =~ s/^Bareword "(SPL::[\w:]+)" not allowed while "strict subs" in use/$1 is not provided by Weir/gm;

    my @found;
    for my $line (split /\n/, $message) {
        if (my ($text, $file, $number, $rest) = $line =~ m{^(.*) at ((?:/|\(eval ).*?|\S+) line (\d+)([.,].*)$}) {
            $rest =~ s/^(?:, <\S*> (?:line|chunk) \d+)?\.$//;
            my $where = isOurs($file) ? $site : {file => $realName{$file} // $file, line => $number};
            push @found, [$text . $rest, $where];
        }
        elsif ($line =~ /^#line \d+ "/) { next }
        elsif (@found)                  { $found[-1][0] .= $line =~ s/^\s*/ /r }
        else                            { push @found, [$line, $site] }
    }
    return @found ? @found : ['the template died', $site];
}

# Runs $body so that every way in which it can go wrong ends in a message and status 2.
sub supervise {
    my ($where, $body) = @_;
    setFallback($where);

    # An exception that is passed on belongs where it was first thrown.
    my %diedAt;
    local $SIG{__DIE__}  = sub { $diedAt{$_[0]} //= callSite() };
    local $SIG{__WARN__} = sub {

        # These were ordinary in the Perl that toolkits were written for.
        return if $_[0] =~ /\A(?:Smartmatch|given|when) is (?:experimental|deprecated)/;
        warning(@$_) for parsePerlMessage("$_[0]", callSite());
    };
    {
        no warnings 'once';
        *CORE::GLOBAL::exit = sub : prototype(;$) { stopAfterErrors(); fail('the template called exit') };
    }
    $running = $$;
    if (!eval { $body->(); 1 }) {
        error(@$_) for parsePerlMessage("$@", $diedAt{$@});
    }
    stopAfterErrors();
    $running = 0;
    return;
}

# CORE::exit cannot be overridden.
END {
    if ($running && $running == $$) {
        error('a template exited before its end', $fallback) if !$errors;
        $? = $FAILURE;    ## no critic (RequireLocalizedPunctuationVars)
    }
}

1;
