// Control flow. Selection gives plain branches, which the target's Rust turns into the CF instructions below.

def BRANCH : Inst<(outs), (ins label:$target), "BRANCH $target", (br $target)>;
def BRANCH_IF : Inst<(outs), (ins i1:$p, label:$target), "BRANCH_IF $p, $target", (br_if $p, $target)>;
def BRANCH_UNLESS : Inst<(outs), (ins i1:$p, label:$target), "BRANCH_UNLESS $p, $target", (br_unless $p, $target)>;
def RETURN : Inst<(outs), (ins), "RETURN", (ret)>;
// There is no trap handler, so the work-item just ends.
def : Pat<(unreachable), (RETURN)>;
def : Pat<(trap), (RETURN)>;
def : Pat<(debugtrap), (FENCE)>;

// Addresses count slots of 8 bytes from the start of the kernel.
class Cf<dag operands, string sources> : Inst<(outs), operands, !substr(NAME, 3) # sources> {
  bits<24> address;
  bit end_of_program;
  bits<64> Inst = 0;
  let Inst{63} = 1;
}

class End<int code> : Cf<(ins), ""> {
  let Inst{53} = end_of_program;
  let Inst{61...54} = code;
}
def CF_NOP : End<0>;
def CF_END : End<32>;

class Flow<int code> : Cf<(ins Number:$address, Number:$pops), " @$address, pop $pops"> {
  bits<3> pops;
  let Inst{23...0} = address;
  let Inst{34...32} = pops;
  let Inst{61...54} = code;
}
def CF_LOOP_END : Flow<5>;
def CF_LOOP_START_DX10 : Flow<6>;
def CF_LOOP_BREAK : Flow<9>;
def CF_JUMP : Flow<10>;
def CF_PUSH : Flow<11>;
def CF_ELSE : Flow<13>;
def CF_POP : Flow<14>;

// `more` is how many fetches or slots follow the clause's first.
class Clause : Cf<(ins Number:$address, Number:$more), " @$address"> {
  bits<7> more;
  let Unprinted = ["more"];
}
def CF_TEX : Clause {
  let Shortened = ["more"];
  let Inst{23...0} = address;
  let Inst{47...42} = more{5...0};
  let Inst{53} = end_of_program;
  let Inst{61...54} = 1;
}

// Each lock maps up to two lines of 16 constants from buffer 0: the first from line 0, and the second from line 2.
class AluClause<int code> : Clause {
  bits<2> first_lock_lines;
  bits<2> second_lock_lines;
  let Shortened = ["address"];
  let Inst{21...0} = address{21...0};
  let Inst{31...30} = first_lock_lines;
  let Inst{33...32} = second_lock_lines;
  let Inst{49...42} = 2;
  let Inst{56...50} = more;
  let Inst{61...58} = code;
}
def CF_ALU : AluClause<8>;
def CF_ALU_PUSH_BEFORE : AluClause<9>;
def CF_ALU_POP_AFTER : AluClause<10>;
def CF_ALU_BREAK : AluClause<14>;
