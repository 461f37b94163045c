# Supplies the X.pm and X.h that IBM's indexer generates from a message set, where a toolkit lacks them.
package Weir::Bundles;
use strict;
use warnings;

use List::Util qw(max);
use Symbol     qw(qualify_to_ref);

use SPL::Helper;
use Weir::Cpp;
use Weir::Files qw(readXml writeFile);

my %ENTITIES = (lt => '<', gt => '>', amp => '&', quot => '"', apos => q{'});

sub provide {
    my ($toolkit) = @_;
    my %sources = messageSets($toolkit);
    for my $name (grep { -f $sources{$_} } sort keys %sources) {
        my @messages = readMessages($sources{$name});
        writeFile("$name.h", header(@messages)) if !-e "$toolkit/impl/nl/include/$name.h";

        # Last in @INC, so that a module which the toolkit does have is preferred.
        push @INC, sub {
            my (undef, $wanted) = @_;
            return if $wanted ne "$name.pm";
            defineFunctions($name, @messages);
            return \"1;\n";
        };
    }
    return;
}

# The source file of each set. Some toolkits leave it to their build to declare their sets in info.xml.
sub messageSets {
    my ($toolkit) = @_;
    my %sources;
    if (opendir my $folder, "$toolkit/impl/nl/en_US") {
        %sources = map { /^(\w+)\.xlf\z/ ? ($1 => "$toolkit/impl/nl/en_US/$_") : () } readdir $folder;
    }
    my $info = -f "$toolkit/info.xml" ? readXml("$toolkit/info.xml") : '';
    while ($info =~ m{<(?:\w+:)?messageSet\s+name\s*=\s*["'](\w+)["']\s*>(.*?)</(?:\w+:)?messageSet>}gs) {
        my ($name, $languages) = ($1, $2);
        my ($file) = $languages =~ /default\s*=\s*["']true["']\s*>\s*([^<]*?)\s*</;
        $sources{$name} //= "$toolkit/impl/nl/$file" if defined $file;
    }
    return %sources;
}

sub readMessages {
    my ($file) = @_;
    my $xml = readXml($file);
    my @messages;
    while ($xml =~ m{<trans-unit\b([^>]*)>(.*?)</trans-unit>}gs) {
        my ($attributes, $body) = ($1, $2);
        my %attribute = $attributes =~ /(\w+)\s*=\s*["']([^"']*)["']/g;
        my ($source) = $body =~ m{<source\b[^>]*>(.*?)</source>}s;
        next if !defined $source || ($attribute{extraData} // '') !~ /^\w+\z/;
        $source =~ s{<!\[CDATA\[(.*?)\]\]>|&(#?\w+);|<[^>]*>}{$1 // (defined $2 ? entity($2) : '')}ges;
        push @messages, {name => $attribute{extraData}, key => $attribute{resname} // '', text => $source};
    }
    return @messages;
}

sub entity {
    my ($name) = @_;
    my ($hex, $digits) = $name =~ /^#(x?)([[:xdigit:]]+)\z/ or return $ENTITIES{$name} // "&$name;";
    my $character = chr($hex ? hex $digits : $digits);
    utf8::encode($character);
    return $character;
}

sub defineFunctions {
    my ($package, @messages) = @_;
    for my $message (@messages) {
        *{qualify_to_ref($message->{name}, $package)} = sub { SPL::Helper::substitute($message->{text}, @_) };
    }
    return;
}

sub header {
    my @messages = @_;
    return join '', "#pragma once\n", map { macro($_) } @messages;
}

sub macro {
    my ($message) = @_;
    my @parameters = map {"p$_"} 0 .. max(-1, $message->{text} =~ /\{(\d+)[,}]/g);
    return sprintf qq{#define %s%s (::SPL::FormattableMessage("", "", "", %s, %s, true)%s)\n},
        $message->{name}, @parameters ? '(' . join(', ', @parameters) . ')' : '',
        Weir::Cpp::quote($message->{key}), Weir::Cpp::quote(SPL::Helper::substitute($message->{text})),
        join '', map {" % ($_)"} @parameters;
}

1;
