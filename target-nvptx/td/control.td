// Branches and calls.

def BRA : Inst<(outs), (ins label:$target), "bra.uni $target;", (br $target)>;
def BRA_IF : Inst<(outs), (ins i1:$p, label:$target), "@$p bra $target;", (br_if $p, $target)>;
def BRA_UNLESS : Inst<(outs), (ins i1:$p, label:$target), "@!$p bra $target;", (br_unless $p, $target)>;
def RET : Inst<(outs), (ins), "ret;", (ret)>;
def TRAP : Inst<(outs), (ins), "trap;", (trap)>;
def BRKPT : Inst<(outs), (ins), "brkpt;", (debugtrap)>;
// Without an end, ptxas would see a path into the next block.
def EXIT : Inst<(outs), (ins), "exit;", (unreachable)>;

// A call is a scope that declares its parameters. Values go in and out through ordinary accesses to those.
class CallStep<dag operands, string asm> : IntrinsicInst<"", (outs), operands, asm, writes>;
def open_call : CallStep<(ins), "{">;
def close_call : CallStep<(ins), "}">;
def declare : CallStep<(ins text:$declaration), "$declaration;">;
def declare_prototype : CallStep<(ins symbol:$name, text:$signature), "$name: .callprototype $signature;">;
def call : CallStep<(ins text:$result, symbol:$callee, text:$arguments), "call.uni $result$callee, ($arguments);">;
def call_indirect : CallStep<(ins text:$result, i64:$callee, text:$arguments, symbol:$prototype),
                             "call $result$callee, ($arguments), $prototype;">;

// The name of a function's parameter gives a local address, but only as the operand of a `mov`.
foreach type = [i32, i64] in
  def parameter_address_#type : IntrinsicInst<"", (outs type:$d), (ins symbol:$name),
                                              "mov.b" # type.Bits # " $d, $name;">;
