# The context of an operator instance, its optional contexts and its toolkit.
package Weir::Model::Context;
use strict;
use warnings;

use Cwd            qw(getcwd);
use File::Basename qw(basename);

use Weir::Files          qw(readXml);
use Weir::Model::Classes qw(adopt collection define fixed flag);

define(
    'Context',
    getProductVersion       => fixed('4.3.1.0'),
    getSourceLocation       => 'location',
    getKind                 => 'kind',
    getClass                => 'scope',
    getOperatorDirectory    => 'operatorDirectory',
    getToolkitDirectory     => 'toolkitDirectory',
    getApplicationDirectory => 'applicationDirectory',
    getDataDirectory        => 'dataDirectory',
    getOutputDirectory      => 'outputDirectory',
    getCheckpointingKind    => 'checkpointingKind',
    isCheckpointingEnabled  => sub { $_[0]{checkpointingKind} eq 'none' ? 0 : 1 },
    isOptimizedModeOn       => fixed(1),
    isVerboseModeOn         => fixed(0),
    isCodeBeautificationOn  => fixed(0),
    getOptionalContext      => sub { $_[0]{optional}{$_[1] // ''} },
    getToolkits             => sub { [$_[0]{toolkit}] },
    collection(StateVariable => 'variables'),
    collection(Annotation    => 'annotations'),
);

define(
    'ConsistentRegionContext',
    isInRegion            => fixed(1),
    isStartOfRegion       => flag('start'),
    isEndOfRegion         => flag('end'),
    isTriggerOperator     => flag('trigger'),
    isConsistentInputPort => sub { $_[0]{consistentInputs}[$_[1]] ? 1 : 0 },
    getInputPorts         => 'inputs',
);

define(
    'CatchContext',
    mustCatchExceptions         => fixed(1),
    mustCatchStreamsExceptions  => flag(catches => 'streams'),
    mustCatchStandardExceptions => flag(catches => 'std'),
    mustCatchAllExceptions      => flag(catches => 'all'),
    mustTraceTuples             => fixed(0),
    mustPrintStackTrace         => fixed(0),
);

define('EventTimeContext', isInRegion => fixed(1));

define(
    'Toolkit',
    getName             => sub { toolkitName($_[0]{root}) },
    getRootDirectory    => 'root',
    getIndex            => fixed(0),
    getIsCurrentToolkit => fixed(1),
);

sub toolkitName {
    my ($root) = @_;
    my $info   = -f "$root/info.xml" ? readXml("$root/info.xml") : '';
    my ($name) = $info =~ /<(?:\w+:)?identity\b.*?<(?:\w+:)?name>\s*([^<\s]+)/s;
    return $name // basename($root);
}

sub build {
    my ($model) = @_;
    my $context = $model->{context};
    $context->{checkpointingKind} //= 'none';
    $context->{scope}           = $model->{scope};
    $context->{outputDirectory} = getcwd();
    $context->{toolkit}         = {root => $context->{toolkitDirectory}};

    # The model tells only how many there are, so these have no methods.
    $context->{variables} = [map { +{} } 1 .. $context->{stateVariables} // 0];

    my $region = $context->{consistentRegion};
    $region->{inputs} = [grep { $region->{consistentInputs}[$_->{index}] } @{$model->{inputs}}] if $region;
    my $catches = $context->{catches} // 'none';
    $context->{optional} = {
        ConsistentRegion => $region,
        Catch            => $catches eq 'none'       ? undef : {catches => $catches},
        EventTime        => $context->{hasEventTime} ? {}    : undef,
    };

    adopt("${_}Context" => $context->{optional}{$_}) for keys %{$context->{optional}};
    adopt(StateVariable => @{$context->{variables}});
    adopt(Toolkit       => $context->{toolkit});
    adopt(Context       => $context);
    return;
}

1;
