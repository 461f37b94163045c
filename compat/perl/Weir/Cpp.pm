# As much of C++'s syntax as it takes to inspect and adjust generated text.
package Weir::Cpp;
use strict;
use warnings;

my $COMMENT    = qr{ /\* .*? (?: \*/ | \z ) | // (?: [^\n\\]++ | \\\n? )*+ }xs;
my $RAW_STRING = qr{ \b (?:u8|[uUL])? R" (?<tag> [^\s()\\]{0,16} ) \( .*? \) \k<tag> " }xs;
my $QUOTED     = qr{ " (?: [^"\\\n]++ | \\. )*+ " | ' (?: [^'\\\n] | \\.[0-9a-fA-F]* ) ' }xs;

# The same length of text with comments and literals blanked, also the line ends within them.
sub codeOnly {
    my ($cpp) = @_;
    return $cpp =~ s{(?=[/"'RuUL])($COMMENT|$RAW_STRING|$QUOTED)}{' ' x length $1}ger;
}

# Replaces each match of $pattern outside comments and literals with what $replacement makes of it.
sub replaceInCode {
    my ($cpp, $pattern, $replacement) = @_;
    my $code = codeOnly($cpp);
    my @matches;
    unshift @matches, [$-[0], $+[0] - $-[0]] while $code =~ /$pattern/g;
    for my $match (@matches) {
        my ($start, $length) = @$match;
        substr $cpp, $start, $length, $replacement->(substr($cpp, $start, $length), $code, $start);
    }
    return $cpp;
}

sub quote {
    my ($bytes) = @_;
    return '"' . ($bytes =~ s/(["\\])/\\$1/gr =~ s/([^ -~])/sprintf '\\%03o', ord $1/ger) . '"';
}

my %ESCAPES = (a => "\a", b => "\b", f => "\f", n => "\n", r => "\r", t => "\t", v => "\013");

# The bytes that the inside of a string literal stands for.
sub unescape {
    my ($text) = @_;
    return $text =~ s{\\(?:([0-7]{1,3})|x([0-9a-fA-F]+)|(.))}
                     {defined $1 ? chr oct $1 : defined $2 ? chr hex $2 : $ESCAPES{$3} // $3}gesr;
}

# C++17 dropped throw (X, Y). The empty form becomes noexcept, which an override of what() needs.
sub withoutExceptionSpecifications {
    my ($cpp) = @_;
    return replaceInCode(
        $cpp,
        qr/\bthrow\s*\([\w\s:,<>*&\$]*\)(?=\s*(?:[{;=:,)\\#]|override\b|final\b|try\b))/,
        sub {
            my ($text, $code, $start) = @_;
            my $lineEnds = join '', $text =~ /(\\?\n)/g;
            return "noexcept$lineEnds" if substr($code, $start, length $text) =~ /\(\s*\)/;
            return followsParameters(substr $code, 0, $start) ? $lineEnds : $text;
        });
}

# Whether $code ends in a function's parameter list, and not in a condition, a cast or the head of a macro.
sub followsParameters {
    my ($code) = @_;

    # Reversed, the parentheses can be matched from the end.
    my (undef, $before) = reverse($code) =~ /\A(?:[\s&\\]|tsnoc|elitalov)*(\)(?:[^()]++|(?1))*\()\s*(.{0,200})/s
        or return 0;
    $before = reverse $before;
    return 1 if $before =~ /\boperator\b[^;{}]*\z/;
    return 0 if $before =~ /(?:\b(?:if|while|for|switch|constexpr|else|do|return)|#\s*define\s+\w+)\z/;
    return $before =~ /[\w\$>\]]\z|\(\s*[\w:]*[*&]\s*\w*\s*\)\z/;
}

sub threadUse {
    my ($cpp) = @_;
    my $code = codeOnly($cpp);
    return 'Created' if $code =~ /\bcreateThreads\b/;
    return 'Other'   if $code =~ /\b(?:pthread_create|Thread|(?:std|\w*boost)\s*::\s*j?thread(?:_group)?)\b/;
    return 'None';
}

1;
