# The prologues and epilogues. The base class and the macros precede the output, so only namespaces are left.
package Weir::CodeGen::Frame;
use strict;
use warnings;

use Exporter qw(import);

use Weir::Report qw(fail);

our @EXPORT_OK   = qw(headerPrologue headerEpilogue implementationPrologue implementationEpilogue);
our %EXPORT_TAGS = (api => \@EXPORT_OK);

my %seen;

sub mark {
    my ($part, $end) = @_;
    fail("a second $part \L$end")                         if $seen{$part}{$end}++;
    fail("the $part epilogue has no prologue before it") if !$seen{$part}{Prologue};
    return;
}

sub checkComplete {
    my ($part, $file) = @_;
    for my $end (grep { !$seen{$part}{$_} } qw(Prologue Epilogue)) {
        fail("the $part \L$end\E is missing; add <%SPL::CodeGen::$part$end(\$model);%> or "
                . "#pragma SPL_NON_GENERIC_OPERATOR_\U${part}_$end", {file => $file, line => 1});
    }
    return;
}

sub isInsideHeader {
    return $seen{header}{Prologue} && !$seen{header}{Epilogue};
}

sub openNamespace {
    my ($model) = @_;
    return "namespace SPL { namespace _Operator { namespace $model->{scope} {";
}

sub headerPrologue {
    my ($model, $includes) = @_;
    mark(header => 'Prologue');
    print map {"\n$_"} @{$includes // []}, openNamespace($model) . "\n";
    return;
}

sub headerEpilogue {
    mark(header => 'Epilogue');
    print "\n} } }\n";
    return;
}

sub implementationPrologue {
    my ($model) = @_;
    mark(implementation => 'Prologue');
    print "\nusing namespace SPL::_Operator::$model->{scope};\n";
    return;
}

sub implementationEpilogue {
    return mark(implementation => 'Epilogue');
}

1;
