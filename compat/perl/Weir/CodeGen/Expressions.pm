# Reads and rewrites the C++ of parameter values.
package Weir::CodeGen::Expressions;
use strict;
use warnings;

use Exporter qw(import);

use SPL::CodeGen::Type;
use Weir::Cpp;
use Weir::Report qw(fail);

our @EXPORT_OK = qw(
    getParameterCppTypes getParameterCppInitializer adaptCppExpression prefixLiteralsAndStatesInCppExpressions
    extractPerlValue compileTimeExpression runtimePath
);
our %EXPORT_TAGS = (api => \@EXPORT_OK);

sub getParameterCppTypes {
    my ($parameter) = @_;
    return if !$parameter;
    return map { $_->getCppType() } @{$parameter->getValues()};
}

sub getParameterCppInitializer {
    my ($parameter) = @_;
    return $parameter ? join(', ', map { $_->getCppExpression() } @{$parameter->getValues()}) : undef;
}

sub adaptCppExpression {
    my ($cpp, @tuples) = @_;
    return Weir::Cpp::replaceInCode(
        $cpp,
        qr/\biport\$\d+\b/,
        sub {
            my ($port) = $_[0] =~ /(\d+)/;
            my $tuple = $tuples[$port] // fail("adaptCppExpression was given no tuple for input port $port");
            return "static_cast<IPort${port}Type const&>($tuple)";
        });
}

sub prefixLiteralsAndStatesInCppExpressions {
    my ($cpp, $prefix) = @_;
    return Weir::Cpp::replaceInCode($cpp // '', qr/\b(?:lit\$\d|state\$|iport\$\d+History)/, sub { $prefix . $_[0] });
}

# Undefined unless $cpp is a literal.
sub extractPerlValue {
    my ($cpp, $type) = @_;
    my $literal = $cpp // '';
    1 while $literal =~ s/\A\s*(?:::)?SPL::\w+(?:<\d+\s*>)?\((.*)\)\s*\z/$1/s;

    my $value;
    if (SPL::CodeGen::Type::isBoolean($type)) {
        $value = {true => 1, false => 0}->{$literal};
    }
    elsif (SPL::CodeGen::Type::isIntegral($type)) {
        ($value) = $literal =~ /\A([-+]?\d+)[UL]*\z/i;
    }
    elsif (SPL::CodeGen::Type::isFloat($type) || SPL::CodeGen::Type::isDecimal($type)) {
        ($value) = $literal =~ /\A"?([-+]?(?:(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|NAN|INFINITY))(?:"|f|d[fdl])?\z/i;
    }
    elsif (SPL::CodeGen::Type::isString($type) && $literal =~ /\A"((?:[^"\\]++|\\.)*+)"(?:,\s*\d+)?\z/s) {
        $value = Weir::Cpp::unescape("$1");
    }
    return $value;
}

sub compileTimeExpression {
    my (undef, $expression) = @_;
    return $expression->{constant};
}

# Weir runs a program where it compiles it, so toolkits do not move.
sub runtimePath {
    my (undef, $path, $variable) = @_;
    print "$variable = ", Weir::Cpp::quote($path), ";\n";
    return;
}

1;
