# Stands in for STDOUT while templates run: collects what they print, and where each line came from.
package Weir::Output;
use strict;
use warnings;

use Weir::Report qw(callSite fail);

our $currentLiteral;

sub capture {
    # What a template's child processes print must not mix with the output of the SPL program.
    open STDOUT, '>&', \*STDERR or fail("cannot redirect the standard output: $!");
    return tie *STDOUT, __PACKAGE__;
}

# Goes through print, since a template may have selected another handle.
sub printLiteral {
    my ($literal) = @_;
    local $currentLiteral = $literal;
    local $\              = undef;
    print $literal->{text};
    return;
}

sub text {
    my ($self) = @_;
    return $self->{text};
}

# A place for each line of the text, or undef for a blank one.
sub origins {
    my ($self) = @_;
    return $self->{origins};
}

sub endLine {
    my ($self) = @_;
    $self->append("\n") if $self->{text} =~ /[^\n]\z/;
    return;
}

# A line comes from wherever its first visible character does.
sub append {
    my ($self, $text) = @_;
    utf8::encode($text) if !utf8::downgrade($text, 1);
    my ($file, $line) = @{$currentLiteral // callSite()}{qw(file line)};
    for my $piece (split /^/, $text) {
        $self->{origins}[$self->{lines}] //= {file => $file, line => $line} if $piece =~ /\S/;
        next if $piece !~ /\n\z/;
        $self->{lines}++;
        $line++ if $currentLiteral;
    }
    $self->{text} .= $text;
    return 1;
}

sub TIEHANDLE {
    my ($class) = @_;
    return bless {text => '', lines => 0, origins => []}, $class;
}

sub PRINT {
    my ($self, @items) = @_;
    return $self->append(join($, // '', map { $_ // '' } @items) . ($\ // ''));
}

sub PRINTF {
    my ($self, $format, @items) = @_;
    no warnings;    # as in the template that called
    return $self->append(sprintf $format, @items);
}

sub BINMODE { return 1 }
sub FILENO  { return 1 }
sub OPEN    { return fail('a template cannot reopen STDOUT; select another handle instead') }
sub CLOSE   { return fail('a template cannot close STDOUT') }

1;
