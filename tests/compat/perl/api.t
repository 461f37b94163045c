#!/usr/bin/perl
# The $model, SPL::CodeGen and message bundles.
use strict;
use warnings;

use FindBin;
use lib $FindBin::Bin;
use Test::More;

use Harness qw(evaluates generate model);

my $model = model();
$model->{context}{consistentRegion} = {start => 1, consistentInputs => [1]};
evaluates(
    [   '$model->getNumberOfParameters(), $model->getParameterByName("no")'                 => '2|undef',
        '$in->getCppTupleName(), $out->getCppTupleName(), $in->hasWindow(), $in->isControl()' => 'iport$0|oport$1|1|0',
        'map { $_->getName() } @{$in->getAttributes()}'                                     => 'a|b',
        'map { $_->getAssignmentOutputFunctionName() } map { $_->getAttributeAt(0) } $same, $out' => 'undef|Max',
        'map { $_->isStartOfRegion(), $_->isEndOfRegion() } $model->getContext()->getOptionalContext("ConsistentRegion")' => '1|0',
        '$model->getContext()->getOptionalContext("Catch")'                                 => 'undef',
        '$model->getContext()->getToolkits()->[0]->getName()'                               => 'my.kit',
        'map { $_->isPartitioned(), $_->hasTriggerPolicy(), $_->getEvictionPolicyType() } $in->getWindow()' => '1|0|4',
    ],
    model => $model,
    files => {'info.xml' => '<i:identity><i:name>my.kit</i:name></i:identity>'},
);

# The names are those of IBM's tupleTypeModel.xsd.
$model = model();
$model->{inputs}[0]{splType} = 'tuple<enum{x,y} a,list<tuple<optional<int8> c>>[2] b,map<rstring[3],set<blob>> d>';
evaluates(
    [   '$in->getSchema("root")' => '<root xmlns:tt="http://www.ibm.com/xmlns/prod/streams/spl/tupleType">'
            . '<tt:attr name="a" type="enum{x,y}"></tt:attr>'
            . '<tt:attr name="b"><tt:list bound="2"><tt:tuple><tt:attr name="c"><tt:optional type="int8"></tt:optional>'
            . '</tt:attr></tt:tuple></tt:list></tt:attr>'
            . '<tt:attr name="d"><tt:map keyType="rstring[3]"><tt:value><tt:set elementType="blob"></tt:set></tt:value>'
            . "</tt:map></tt:attr></root>\n",
        '$model->getParameterAt(0)->getValueAt(0)->hasSPLExpressionTree()' => '0',
    ],
    model => $model,
);

# Puts $package before the call in each pair.
sub callsOf {
    my ($package, @pairs) = @_;
    return [map { $_ % 2 ? $pairs[$_] : "${package}::$pairs[$_]" } 0 .. $#pairs];
}

evaluates(callsOf(
    'SPL::CodeGen',
    'getOutputTupleCppInitializer($out)'                         => 'Max(f()), iport$0.get_b()',
    'getOutputTupleCppAssignmentsWithSideEffects("t", $out, 0)'  => '',
    'hasSideEffectInAssignments($same)'                          => '0',
    'isInputTupleForwarded($out, $in, 0)'                        => '0',
    'emitSubmitOutputTuple($same, $in)'                          => "{ submit(iport\$0, 0); }\n",
    'emitSubmitCachedOutputTuple("t", $out, $in)'                => "{ t.set_a(Max(f())); t.set_b(iport\$0.get_b()); submit(t, 1); }\n",
    'getParameterCppTypes($model->getParameterAt(0))'            => 'SPL::int32|SPL::rstring',
    q{adaptCppExpression('f(iport$0, "iport$0")', 't')}          => 'f(static_cast<IPort0Type const&>(t), "iport$0")',
    q{prefixLiteralsAndStatesInCppExpressions('lit$1 + split$2', 'o.')} => 'o.lit$1 + split$2',
    q{extractPerlValue('SPL::uint64(5ULL)', 'uint64')}           => '5',
    q{extractPerlValue('SPL::float64(-1.5e+10)', 'float64')}     => '-1.5e+10',
    q{extractPerlValue('SPL::rstring("$a\042)")', 'rstring')}    => '$a")',
    q{extractPerlValue('lit$0', 'boolean')}                      => 'undef',
    'compileTimeExpression($model, $model->getParameterAt(1)->getValueAt(0))' => '5',
    'runtimePath($model, "/a", "p")'                             => qq{p = "/a";\n},
    'getWindowCppType($in->getWindow(), "T", "", "D", "S")'      => '::SPL::SlidingWindow<T, int32_t, D<T>, S<int32_t, D<T>>>',
    'getPartitionedWindowCppInitializer($in->getWindow(), "T*", "LRU")' =>
        '*this, 0, ::SPL::DeltaWindowPolicy<T*, SPL::int32, &::SPL::WTDereferencer<T*>::deref_type::get_a>(lit$0), '
        . '::SPL::CountWindowPolicy(1), ::SPL::TupleCountPartitionEvictionPolicy(lit$1, ::SPL::PartitionEvictionPolicy::LRU)',
));

evaluates(callsOf(
    'SPL::CodeGen::Type',
    'isList("list<int32>[4]")'                                    => '0',
    'isBList("list<int32>[4]")'                                   => '1',
    'getBound("rstring[10]")'                                     => '10',
    'getValueType("map<enum{a,b},map<int8,int8>>[2]")'            => 'map<int8,int8>',
    'getElementType("int32")'                                     => 'undef',
    'getAttributeNames("tuple<tuple<int8 x,int8 y> a,blob b>")'   => 'a|b',
    'getAttributeTypes("tuple<tuple<int8 x,int8 y> a,blob b>")'   => 'tuple<int8 x,int8 y>|blob',
    'hasBoundedSetOrMap("list<set<int8>>[2]")'                    => '0',
    'hasBoundedSetOrMap("list<set<int8>[2]>")'                    => '1',
));

my $emit = '<%= SPL::CodeGen::emitClass($model, "Key", "A", "B") %> key;';
my $cpp  = generate(h => $emit, cpp => $emit)->{cpp};
is(scalar(() = $cpp =~ /^class Key/gm),                            1, 'a class is emitted once');
is(scalar(() = $cpp =~ /^::SPL::_Operator::Op5::Key\S* key;/gm), 2, 'and named each time');
like($cpp, qr/A field0_; B field1_;/, 'its fields');

my $result = evaluates(
    [   'do { require Words; Words::PAIR("x", "y") }'                     => q{'y' < x},
        q{SPL::Helper::SPLFormattedMessage("r", "f", "K", \"n={0}\n", 3)} => 'n=3',
    ],
    files => {'impl/nl/en_US/Words.xlf' => <<'END'});
<trans-unit extraData="PAIR" resname="K1"><source>''{1}'' &lt; {0}</source></trans-unit>
<!-- <trans-unit extraData="OLD" resname="K2"><source>gone</source></trans-unit> -->
<trans-unit resname="K3" extraData="BARE"><source>a "b"</source></trans-unit>
END
is($result->{bundle}, <<'END', 'the header of a bundle');
#pragma once
#define PAIR(p0, p1) (::SPL::FormattableMessage("", "", "", "K1", "'{1}' < {0}", true) % (p0) % (p1))
#define BARE (::SPL::FormattableMessage("", "", "", "K3", "a \"b\"", true))
END

done_testing();
