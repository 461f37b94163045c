# emitClass: a C++ class of numbered fields that can be the key of a partition or a map.
package Weir::CodeGen::KeyClass;
use strict;
use warnings;

use Exporter qw(import);

use Weir::CodeGen::Frame;
use Weir::Report qw(fail);

our @EXPORT_OK   = qw(emitClass);
our %EXPORT_TAGS = (api => \@EXPORT_OK);

my %emitted;

sub emitClass {
    my ($model, $name, @types) = @_;
    fail('emitClass needs a C++ identifier as the name') if ($name // '') !~ /\A[A-Za-z_][\w\$]*\z/;

    # Templates use the plain name for a typedef of their own.
    my $class     = "$name\$Class";
    my $qualified = "::SPL::_Operator::$model->{scope}::$class";
    return $qualified if $emitted{$name}++;
    fail('emitClass must be called before headerPrologue') if Weir::CodeGen::Frame::isInsideHeader();

    @types = grep {defined} map { ref $_ ? @$_ : $_ } @types;
    my $hash = "template <> struct hash<$qualified> { "
        . "size_t operator()($qualified const& key) const { return key.hashCode(); } };";
    print "\n", Weir::CodeGen::Frame::openNamespace($model), "\n", definition($class, @types), "} } }\n",
        "namespace std { $hash }\n";
    return $qualified;
}

# Ordering and streaming are templates, so that a field's type needs them only if they are used.
sub definition {
    my ($class, @types) = @_;

    # Repeats $text for each field, with its number for # and its type for @.
    my $each = sub {
        my ($text, $separator) = @_;
        return join $separator // ' ', map { $text =~ s/#/$_/gr =~ s/@/$types[$_]/gr } 0 .. $#types;
    };
    my $constructors = "$class() = default;";
    if (@types) {
        $constructors = "$class() : " . $each->('field#_()', ', ') . " {}\n  "
            . "$class(" . $each->('@ const& value#', ', ') . ') : ' . $each->('field#_(value#)', ', ') . ' {}';
    }
    return <<"END";
class $class {
 public:
  $constructors
  @{[ $each->('@& get_field#() { return field#_; } @ const& get_field#() const { return field#_; }') ]}
  @{[ $each->('void set_field#(@ const& value) { field#_ = value; }') ]}
  bool operator==([[maybe_unused]] $class const& other) const { return @{[ $each->('field#_ == other.field#_', ' && ') || 'true' ]}; }
  bool operator!=($class const& other) const { return !(*this == other); }
  template <class Self = $class> bool operator<($class const& other) const {
    [[maybe_unused]] Self const &a = *this, &b = other;
    @{[ $each->('if (!(a.field#_ == b.field#_)) return a.field#_ < b.field#_;') ]}
    return false;
  }
  size_t hashCode() const {
    size_t code = 0;
    @{[ $each->('code = code * 1000003 + ::std::hash<@>()(field#_);') ]}
    return code;
  }
  template <class Self = $class> friend ::SPL::Checkpoint& operator<<(::SPL::Checkpoint& out, $class const& key) {
    [[maybe_unused]] Self const& self = key;
    @{[ $each->('out << self.field#_;') ]}
    return out;
  }
  template <class Self = $class> friend ::SPL::Checkpoint& operator>>(::SPL::Checkpoint& in, $class& key) {
    [[maybe_unused]] Self& self = key;
    @{[ $each->('in >> self.field#_;') ]}
    return in;
  }
  template <class Self = $class> friend ::std::ostream& operator<<(::std::ostream& out, $class const& key) {
    [[maybe_unused]] Self const& self = key;
    out << '{'; @{[ $each->('out << "field#=" << self.field#_;', q{ out << ','; }) ]}
    return out << '}';
  }
  @{[ $each->('@ field#_;') ]}
};
END
}

1;
