# Adds the #line directives that make the C++ compiler name a template's lines.
package Weir::Listing;
use strict;
use warnings;

use Weir::Cpp;

sub withLineDirectives {
    my ($cpp, $origins) = @_;
    my @lines  = split /^/, $cpp;
    my $masked = Weir::Cpp::codeOnly($cpp);
    my ($listing, $file, $line, $offset, $joined) = ('', '', 0, 0, 0);
    for my $index (0 .. $#lines) {
        my $origin = $origins->[$index];
        my $code   = substr $masked, $offset, length $lines[$index];
        $offset += length $code;

        # A directive before a parenthesis would part a macro from its arguments.
        if ($origin && !$joined && $code !~ /^\s*\(/ && ($origin->{file} ne $file || $origin->{line} != $line)) {
            ($file, $line) = @$origin{qw(file line)};
            $listing .= "#line $line " . Weir::Cpp::quote($file) . "\n";
        }
        $listing .= $lines[$index];
        $line++;
        $joined = $code !~ /\n\z/ || $lines[$index] =~ /\\\s*\z/;

        # The preprocessor ignores the directives in a branch that it skips.
        $file = '' if $code =~ /^\s*#\s*(?:else|elif|endif)/;
    }
    return $listing;
}

1;
