# Whole files as bytes.
package Weir::Files;
use strict;
use warnings;

use Exporter qw(import);

use Weir::Report qw(fail);

our @EXPORT_OK = qw(readFile readXml writeFile);

# A failure is reported at $where, if it is given.
sub readFile {
    my ($path, $where) = @_;
    fail("cannot read $path: it is a folder", $where) if -d $path;
    open my $in, '<:raw', $path or fail("cannot read $path: $!", $where);
    my $bytes = do { local $/ = undef; <$in> };
    close $in;
    return $bytes;
}

# Without comments, so that patterns can pick out elements: core Perl has no XML parser.
sub readXml {
    my ($path) = @_;
    return readFile($path) =~ s/<!--.*?-->//gsr =~ s/\r\n/\n/gr;
}

sub writeFile {
    my ($path, $bytes) = @_;
    local $\ = undef;
    open my $out, '>:raw', $path or fail("cannot write $path: $!");
    print {$out} $bytes;
    close $out or fail("cannot write $path: $!");
    return;
}

1;
