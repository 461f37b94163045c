# The few of IBM's internal helpers that toolkits call.
package SPL::CodeGenHelper;
use strict;
use warnings;

use Weir::Report qw(warning);

our $verboseMode = 0;

# A C++ comparison is a bool, which would take two conversions to reach some SPL types.
sub ensureValue {
    my ($type, $cpp) = @_;
    return $type eq 'boolean' ? "static_cast<SPL::boolean>($cpp)" : $cpp;
}

sub emitALine {
    my @parts = @_;
    print @parts, "\n";
    return;
}

sub isSourceLocation {
    my ($value) = @_;
    return ref $value eq 'SPL::Operator::Instance::SourceLocation' ? 1 : 0;
}

sub warnPartitionEvictionPolicyIgnored {
    my ($window) = @_;
    return if !$window->hasPartitionEvictionPolicy();
    return warning('this operator ignores the partition eviction policy', $window->getSourceLocation());
}

1;
