# The window of an input port.
package SPL::Operator::Instance::Window;
use strict;
use warnings;

use Weir::Model::Classes qw(adopt define flag);

our ($TUMBLING, $SLIDING, $TIME_INTERVAL) = (1 .. 3);
our ($TIME, $COUNT, $PUNCT, $DELTA, $INVALID) = (1 .. 5);

my %WINDOW_TYPES = (tumbling => $TUMBLING, sliding => $SLIDING, timeInterval => $TIME_INTERVAL);
my %POLICY_TYPES = (time => $TIME, count => $COUNT, punct => $PUNCT, delta => $DELTA);

define(
    'Window',
    getSourceLocation               => 'location',
    getPortIndex                    => 'port',
    getWindowType                   => sub { $WINDOW_TYPES{$_[0]{kind}} },
    isPartitioned                   => flag('partitioned'),
    hasPartitionEvictionPolicy      => flag('partitionEviction'),
    getPartitionEvictionPolicyKind  => 'partitionEviction',
    getPartitionEvictionPolicyAge   => sub { $_[0]{settings}{partitionAge} },
    getPartitionEvictionPolicyCount => sub { $_[0]{settings}{partitionCount} // $_[0]{settings}{tupleCount} },
    map { ("is\u$_" => flag(kind => $_)) } keys %WINDOW_TYPES,
);

for my $policy (qw(eviction trigger)) {
    define(
        'Window',
        "has\u${policy}Policy"          => flag($policy),
        "get\u${policy}PolicyType"      => sub { $_[0]{$policy} ? $POLICY_TYPES{$_[0]{$policy}{kind}} : $INVALID },
        "get\u${policy}PolicySize"      => sub { ($_[0]{$policy} // {})->{size} },
        "get\u${policy}PolicyAttribute" => sub { ($_[0]{$policy} // {})->{attribute} },
    );
}

for my $setting (qw(intervalDuration creationPeriod discardAge intervalOffset)) {
    define(
        'Window',
        "has\u$setting" => sub { $_[0]{settings}{$setting} ? 1 : 0 },
        "get\u$setting" => sub { $_[0]{settings}{$setting} },
    );
}

sub build {
    my ($window, $port) = @_;
    $window->{port} = $port;
    ($window->{partitionEviction}) = grep { $window->{settings}{$_} } qw(partitionAge partitionCount tupleCount);
    adopt(Window     => $window);
    adopt(Expression => values %{$window->{settings}});
    adopt(Expression => $_->{size}, $_->{attribute}) for grep {defined} $window->{eviction}, $window->{trigger};
    return;
}

1;
