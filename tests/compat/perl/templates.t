#!/usr/bin/perl
# From templates to C++ text.
use strict;
use warnings;

use FindBin;
use lib $FindBin::Bin;
use Test::More;

use Harness qw(generate);

# Where a compiler would place the lines that hold $word.
sub placesOf {
    my ($result, $word) = @_;
    my ($file, $line, @places);
    for my $text (split /\n/, $result->{cpp}) {
        if ($text =~ /^#line (\d+) "(.*)"$/) { ($line, $file) = ($1, $2); next }
        push @places, "$file:$line" if $text =~ /\b$word\b/;
        $line++;
    }
    return "@places";
}

my $result = generate(cpp => <<'END', files => {'Op/sub/one.cgt' => qq{\n\@include "two.cgt"}, 'Op/sub/two.cgt' => "\ninner\n"});
<% for my $i (1, 2) { %>
looped <%=$i%>;
<% }
   print STDOUT "printed\nprinted\n"; printf "%03d ", 7; say 'said'; # comment %>
@include "sub/one.cgt"
#define M \
<% for (1, 2) { %> part \
<% } %> end
/* <% for (1, 2) { %>
   words <% } %>
*/
after
#if 0
<% print "\nskipped\n" %>
#endif
<% if (0) { %>no<% } %>
<% else { %>last<% } %>
END
is($result->{errors},            '',                          'runs');
is(placesOf($result, 'looped'),  'Op_cpp.cgt:2 Op_cpp.cgt:2', 'lines of a loop');
is(placesOf($result, 'printed'), 'Op_cpp.cgt:4 Op_cpp.cgt:4', 'lines of printed text');
is(placesOf($result, 'inner'),   'sub/two.cgt:2',             'line of a nested include');
is(placesOf($result, 'after'),   'Op_cpp.cgt:12',             'line after a comment');
like($result->{cpp}, qr/^007 said$/m,                          'printf and say');
like($result->{cpp}, qr/M \\\n part \\\n part \\\n end/,       'no directive in a continued line');
like($result->{cpp}, qr{/\*[^#]*\*/},                          'no directive in a comment');
like($result->{cpp}, qr/#endif\n#line 17 \S+\nlast/,           'a directive after a skipped branch');
like($result->{cpp}, qr/\n#define WEIR_COMPAT_THREADS None\n\z/, 'the last line');

$result = generate(toolkit => qq{a"\xC3\xA9}, h => "\xEF\xBB\xBFfirst\r\n// \xFF\r\n<%= 'third' %>");
like($result->{cpp}, qr{\A#line 1 "a\\"\\303\\251/Op/Op_h.cgt"\nfirst\n// \xFF\nthird\n}, 'odd bytes and paths');

my $pragmas = "#pragma SPL_NON_GENERIC_OPERATOR_PART_PROLOGUE\nbody\n#pragma SPL_NON_GENERIC_OPERATOR_PART_EPILOGUE\n";
$result = generate(files => {'Op/Op_h.cgt' => $pragmas =~ s/PART/HEADER/gr, 'Op/Op_cpp.cgt' => $pragmas =~ s/PART/IMPLEMENTATION/gr});
is( $result->{cpp} =~ s/^#.*//gmr =~ s/\s+/ /gr,
    ' namespace SPL { namespace _Operator { namespace Op5 { body } } } using namespace SPL::_Operator::Op5; body ', 'pragmas');

my @kept = ('if (f(x)) throw (e);', 'else throw (e);', '#define F(x) throw (x);', '(void) throw (e);', '"f() throw (X);"');
my %changed = (
    'void f(int (*g)()) const throw (A, b::C);' => 'void f(int (*g)()) const ;',
    "T::T() throw (A,\nB) : x(1) {}"            => "T::T() \n : x(1) {}",
    'void operator()(int) throw (A) {}'         => 'void operator()(int)  {}',
    'char const* what() const throw();'         => 'char const* what() const noexcept;',
);
$result = generate(h => join "\n", @kept, sort keys %changed);
like($result->{cpp}, qr/^\Q$_\E$/m, "exception specifications: $_") for @kept, sort values %changed;

my %threads = ('createThreads(1); std::thread t;' => 'Created', 'boost::thread t;' => 'Other', '"Thread" // createThreads' => 'None');
like(generate(cpp => $_)->{cpp}, qr/THREADS $threads{$_}\n\z/, "threads of $_") for sort keys %threads;

my $use = '<% use SPL::Operator::Instance::InputPort; require "plain.pm"; print twice(2), basename("/x/y"); %>';
$result = generate(h => $use, cpp => $use, files => {'Op/plain.pm' => 'sub twice { 2 * shift } 1;'});
is(scalar(() = $result->{cpp} =~ /^4y$/gm), 2, 'both templates can load a file that has no package');

done_testing();
