#!/usr/bin/perl
# Messages and exit statuses.
use strict;
use warnings;

use FindBin;
use lib $FindBin::Bin;
use Test::More;

use Harness qw(fails generate);

fails(qr/Op_h.cgt:2: error: Global symbol "\$x"/,          h => "\n<%= \$x %>");
fails(qr/Op_cpp.cgt:3: error: syntax error/,               cpp => "<%\n\nmy \$x = = 1; %>");
fails(qr/bad.cgt:2: error: stop\n\z/,                      h => '@include "bad.cgt"', files => {'Op/bad.cgt' => qq{\n<% die "stop\\n" %>}});
fails(qr/Op_h.cgt:2: error: cannot read none.cgt/,         h => qq{\n\@include "none.cgt"});
fails(qr/Op_h.cgt:1: error: Op_h.cgt includes itself/,     h => '@include "Op_h.cgt"');
fails(qr/Op_h.cgt:2: error: this <% has no closing/,       files => {'Op/Op_h.cgt' => "\n<% 1;"});
fails(qr/Op_h.cgt:1: error: the header prologue is missing/, files => {'Op/Op_h.cgt' => 'int x;'});
fails(qr/Op_h.cgt:2: error: <% %> cannot be mixed/,        h => '#pragma SPL_NON_GENERIC_OPERATOR_HEADER_PROLOGUE');
fails(qr/model.json:1: error: the model is not a JSON/,    json => '{');
fails(qr/Op_h.cgt:1: error: the template called exit/,     h => '<% exit 0 %>');
fails(qr/Main.spl:2: error: a template exited/,            h => '<% CORE::exit 0 %>');
fails(qr/Op_h.cgt:1: error: Can't locate Nowhere.pm [^\n]*\n\z/, h => '<% use Nowhere; %>');

fails(qr/Op_h.cgt:1: error: SPL::CodeGen::emitGetEventTime is not provided/, h => '<% SPL::CodeGen::emitGetEventTime() %>');
fails(qr/Op_h.cgt:1: error: SPL::Operator::Instance::Expression::getRuntimeConstants is not provided/,
    h => '<% $model->getParameterAt(0)->getValueAt(0)->getRuntimeConstants() %>');
fails(qr/Op_h.cgt:1: error: a subclass of \S+CppGenVisitor is not provided/,
    h => '<% @Mine::ISA = "SPL::Operator::Instance::ExpressionTreeCppGenVisitor"; Mine->new() %>');

fails(qr/Main.spl:2: error: 3 of x\n\z/,
    h => '<% eval { SPL::CodeGen::exitln("%d of %s", 3, "x", $model->getContext()->getSourceLocation()) }; die %>');
fails(qr/Op_h.cgt:1: error: 5% off\nOp_h.cgt:2: error: bad port: 1\n\z/,
    h => qq{<% SPL::CodeGen::errorln("5% off");\nSPL::CodeGen::error(SPL::Msg::BAD_PORT(1)) %>});
fails(qr/Main.spl:5: error: the window of input port 0 must be \(tumbling\)\n\z/, h => <<'END');
<% SPL::CodeGen::validateWindowConfiguration($model->getInputPortAt(0),
       SPL::CodeGen::createWindowConfigurations({type => $SPL::Operator::Instance::Window::TUMBLING})) %>
END
fails(qr/Main.spl:4: .*needs an attribute 'c'\n.*cannot have the attribute 'b'.*\n.*'a' to be int8, not int32\n\z/, h => <<'END');
<% my $port = $model->getInputPortAt(0);
   SPL::CodeGen::checkMinimalSchema($port, {name => 'a', type => ['int8', 'int32']}, {name => 'c'});
   SPL::CodeGen::checkMaximalSchema($port, {type => 'int32'});
   SPL::CodeGen::checkAnySchema($port, {name => 'a', type => 'int8'}) %>
END

my $result = generate(h => '<% SPL::CodeGen::warnln(SPL::Msg::TAKE_CARE); SPL::CodeGen::printlnVerbose("hush") %>');
is("$result->{status} $result->{errors}", "0 Op_h.cgt:1: warning: take care\n", 'a warning');
is(generate(h => '<% use warnings; my $in = 1 ~~ [1] %>')->{errors}, '', 'none of smart matching');

done_testing();
