# The C++ types and constructor arguments of windows, and checks of their configuration.
package Weir::CodeGen::Windows;
use strict;
use warnings;

use Exporter qw(import);

use List::Util qw(all);

use SPL::Operator::Instance::Window;
use Weir::Report qw(fail);

our @EXPORT_OK = qw(
    getWindowCppType getWindowEventCppType getWindowCppInitializer getPartitionedWindowCppInitializer
    getWindowPolicyCppObject getWindowPartitionEvictionPolicyInitializer
    createWindowConfigurations checkWindowConfiguration validateWindowConfiguration
);
our %EXPORT_TAGS = (api => \@EXPORT_OK);

# SPL's trigger policy for a sliding window that names none.
my $EACH_TUPLE = {kind => 'count', size => {cpp => '1'}};

# The values that each key of a configuration can take, by the numbers of SPL::Operator::Instance::Window.
my %WORDS = (
    type        => {1 => 'tumbling', 2 => 'sliding', 3 => 'timeInterval'},
    eviction    => {1 => 'time eviction', 2 => 'count eviction', 3 => 'punct eviction', 4 => 'delta eviction'},
    trigger     => {1 => 'time trigger',  2 => 'count trigger',  4 => 'delta trigger'},
    partitioned => {0 => 'not partitioned', 1 => 'partitioned'},
);

sub checkUsable {
    my ($window) = @_;
    fail('the input port has no window') if !$window;
    return;
}

sub templateArguments {
    my ($tuple, $partition, $data, $storage) = @_;
    my @arguments = ($tuple);
    push @arguments, $partition || 'int32_t' if $partition || $data || $storage;
    push @arguments, ($data || 'std::deque') . "<$tuple>" if $data || $storage;
    push @arguments, "$storage<$arguments[1], $arguments[2]>" if $storage;
    return join ', ', @arguments;
}

sub getWindowCppType {
    my ($window, @types) = @_;
    checkUsable($window);
    return "::SPL::\u$window->{kind}Window<" . templateArguments(@types) . '>';
}

sub getWindowEventCppType {
    my ($window, @types) = @_;
    checkUsable($window);
    return '::SPL::WindowEvent<' . templateArguments(@types) . '>';
}

sub getWindowPolicyCppObject {
    my ($window, $eviction, $tuple, $getter) = @_;
    checkUsable($window);
    my $policy = $eviction ? $window->{eviction} : $window->{trigger} // $EACH_TUPLE;
    my $class  = "::SPL::\u$policy->{kind}WindowPolicy";
    if ($policy->{kind} eq 'delta') {
        my $attribute = $policy->{attribute};
        ($getter) = $attribute->{cpp} =~ /\Aiport\$\d+\.(\w+)\(\)\z/ if !$getter;
        fail('the delta policy of this operator needs a top-level attribute', $attribute->{location}) if !$getter;
        $class .= "<$tuple, $attribute->{cppType}, &::SPL::WTDereferencer<$tuple>::deref_type::$getter>";
    }
    return "$class(" . ($policy->{size} ? $policy->{size}{cpp} : '') . ')';
}

sub getWindowCppInitializer {
    my ($window, $tuple, $evictionGetter, $triggerGetter) = @_;
    my @policies = getWindowPolicyCppObject($window, 1, $tuple, $evictionGetter);
    push @policies, getWindowPolicyCppObject($window, 0, $tuple, $triggerGetter) if $window->isSliding();
    return join ', ', '*this', $window->getPortIndex(), @policies;
}

sub getWindowPartitionEvictionPolicyInitializer {
    my ($window, $selection) = @_;
    my $kind      = $window->getPartitionEvictionPolicyKind() // return '';
    my $arguments = $window->{settings}{$kind}->getCppExpression();
    if ($kind ne 'partitionAge') {
        fail('partitions are selected by "LRU" or "OperatorDefined"') if ($selection // '') !~ /\A(?:LRU|OperatorDefined)\z/;
        $arguments .= ", ::SPL::PartitionEvictionPolicy::$selection";
    }
    return ", ::SPL::\u${kind}PartitionEvictionPolicy($arguments)";
}

sub getPartitionedWindowCppInitializer {
    my ($window, $tuple, $selection, @getters) = @_;
    return getWindowCppInitializer($window, $tuple, @getters)
        . getWindowPartitionEvictionPolicyInitializer($window, $selection);
}

sub createWindowConfigurations {
    my @configurations = @_;
    for my $configuration (@configurations) {
        fail('a window configuration must be a hash reference') if ref $configuration ne 'HASH';
        for my $key (sort keys %$configuration) {
            fail("a window configuration has no key '$key'") if !$WORDS{$key};
            fail("a window configuration has an invalid value for '$key'") if !$WORDS{$key}{$configuration->{$key} // ''};
        }
    }
    return \@configurations;
}

sub checkWindowConfiguration {
    my ($port, $configurations) = @_;
    my $window = $port->getWindow() or return 0;
    my %actual = (
        type        => $window->getWindowType(),
        eviction    => $window->getEvictionPolicyType(),
        trigger     => $window->getTriggerPolicyType(),
        partitioned => $window->isPartitioned(),
    );
    $actual{trigger} = $SPL::Operator::Instance::Window::COUNT if $window->isSliding() && !$window->hasTriggerPolicy();
    for my $wanted (@$configurations) {
        return 1 if all { $wanted->{$_} == $actual{$_} } keys %$wanted;
    }
    return 0;
}

sub describe {
    my ($configuration) = @_;
    my @keys = grep { exists $configuration->{$_} } qw(type eviction trigger partitioned);
    return '(' . join(', ', map { $WORDS{$_}{$configuration->{$_}} } @keys) . ')';
}

sub validateWindowConfiguration {
    my ($port, $configurations) = @_;
    return if checkWindowConfiguration($port, $configurations);
    return fail("the window of input port $port->{index} must be " . join(' or ', map { describe($_) } @$configurations),
        ($port->getWindow() // $port)->getSourceLocation());
}

1;
