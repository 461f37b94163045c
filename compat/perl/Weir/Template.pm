# Turns a .cgt file into Perl and runs it.
package Weir::Template;
use strict;
use warnings;

# Comes first and names no variable, so that a template sees none of this file's.
sub compile {    ## no critic (RequireArgUnpacking)
    return eval $_[0];    ## no critic (ProhibitStringyEval)
}

use Cwd            qw(realpath);
use File::Basename qw(dirname);

use SPL::Msg;
use Weir::Files qw(readFile);
use Weir::Output;
use Weir::Report qw(fail);

my $PRAGMA = qr/^[ \t]*\#[ \t]*pragma[ \t]+SPL_NON_GENERIC_OPERATOR_(?:HEADER|IMPLEMENTATION)_(?:PRO|EPI)LOGUE\b/m;

my @literals;
our $currentModel;

sub run {
    my ($file, $name, $model) = @_;
    my $perl = translate(tokenize(expand($file)));
    SPL::Msg::declareNamesIn($perl);
    local $currentModel = $model;
    my $package = $name =~ s/\W/_/gr;
    my %loaded  = %INC;
    compile("package $package; no warnings; use feature 'say'; use Cwd 'realpath'; use File::Basename;"
            . "my \$model = \$Weir::Template::currentModel; \@_ = ();$perl");
    die $@ if ref $@ || $@ ne '';
    forgetPackagelessFiles(grep { !exists $loaded{$_} } keys %INC);
    return;
}

# Such a file defines its functions in the package that requires it, so the next template must load it again.
sub forgetPackagelessFiles {
    my @names = @_;
    for my $name (grep { defined $INC{$_} && !ref $INC{$_} && -f $INC{$_} } @names) {
        delete $INC{$name} if readFile($INC{$name}) !~ /^[\s{]*package\s+[\w:]+/m;
    }
    return;
}

# Translated templates call this for the text between their Perl.
sub printLiteral {
    my ($index) = @_;
    return Weir::Output::printLiteral($literals[$index]);
}

# The stretches of text, each with its file and first line, that remain when every @include is replaced.
sub expand {
    my ($file, $includedAt, @enclosing) = @_;
    my $source = readFile($file, $includedAt) =~ s/\A\xEF\xBB\xBF//r =~ s/\r\n/\n/gr;
    my $real   = realpath($file);
    fail("$file includes itself", $includedAt) if grep { $_ eq $real } @enclosing;

    my ($line, @stretches) = (1);
    for my $text (split /(\@include[ \t]*"[^"\n]+")/, $source) {
        my %where = (file => $file, line => $line);
        if (my ($path) = $text =~ /\A\@include[ \t]*"([^"\n]+)"\z/) {
            $path = dirname($file) . "/$path" if $path !~ m{^/};
            push @stretches, expand($path, \%where, @enclosing, $real);
        }
        else {
            push @stretches, {%where, text => $text};
            $line += $text =~ tr/\n//;
        }
    }
    return @stretches;
}

# Tokens are of the kinds literal, pragma and perl. A block of Perl may span stretches.
sub tokenize {
    my @stretches = @_;
    my (@tokens, $open, $firstBlock, $firstPragma);
    for my $stretch (@stretches) {
        my $line = $stretch->{line};
        for my $text (grep {length} split /(<%=?|%>|$PRAGMA)/, $stretch->{text}) {
            my $token = {file => $stretch->{file}, line => $line, text => $text, kind => 'perl'};
            $line += $text =~ tr/\n//;
            if ($open) {
                if ($text eq '%>') {
                    push @tokens, {%$token, text => ';'} if $open->{text} eq '<%=';
                    undef $open;
                }
                elsif ($open->{continues}++ && $tokens[-1]{stretch} == $stretch) { $tokens[-1]{text} .= $text }
                else { push @tokens, {%$token, stretch => $stretch} }
            }
            elsif ($text =~ /\A<%/) {
                $firstBlock //= $token;
                $open = $token;
                push @tokens, {%$token, text => ';print'} if $text eq '<%=';
            }
            else {
                $token->{kind} = $text =~ /\A$PRAGMA\z/ ? 'pragma' : 'literal';
                $firstPragma //= $token if $token->{kind} eq 'pragma';
                push @tokens, $token;
            }
        }
    }
    fail('this <% has no closing %>', $open) if $open;
    if ($firstBlock && $firstPragma) {
        fail("<% %> cannot be mixed with the SPL_NON_GENERIC_OPERATOR pragma at $firstPragma->{file}:"
                . "$firstPragma->{line}; call the prologues and epilogues of SPL::CodeGen instead", $firstBlock);
    }
    return @tokens;
}

sub translate {
    my @tokens = @_;
    my ($perl, $end) = ('', '');
    while (my $token = shift @tokens) {
        my $code = $token->{text};
        if ($token->{kind} eq 'pragma') {
            my ($part, $side) = $code =~ /_([A-Z]+)_([A-Z]+)\z/;
            $code = ";SPL::CodeGen::\L$part\E" . ucfirst(lc $side) . '($model);';
        }
        elsif ($token->{kind} eq 'literal') {
            # No statement may stand between a closing brace and its else.
            next if $code !~ /\S/ && @tokens && $tokens[0]{kind} eq 'perl' && $tokens[0]{text} =~ /\A\s*els(?:e|if)\b/;
            push @literals, $token;
            $code = ";Weir::Template::printLiteral($#literals);";
        }

        # Perl places a statement where it sees the semicolon, which a block may leave out.
        $perl .= "$end;" if $code =~ /\A;/;
        $perl .= lineDirective($token->{file}, $token->{line}) . $code;
        $end = lineDirective($token->{file}, $token->{line} + ($code =~ tr/\n//));
    }
    return "$perl$end;";
}

sub lineDirective {
    my ($file, $line) = @_;
    return qq{\n#line $line "} . Weir::Report::perlName($file) . qq{"\n};
}

1;
