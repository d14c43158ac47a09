// A machine with just enough instructions to show what a pattern changes.

include "prelude.td"

def Word : RegisterClass<"r", [i32]>;

class Binary<string mnemonic, Node op>
    : Inst<(outs i32:$d), (ins RegOrImm<i32>:$a, RegOrImm<i32>:$b), mnemonic # " $d, $a, $b", (op $a, $b)>;
def ADD : Binary<"add", add>;
def SUB : Binary<"sub", sub>;
def MUL : Binary<"mul", mul>;
def MAX : Binary<"max", smax>;
def MOV : Inst<(outs i32:$d), (ins RegOrImm<i32>:$a), "mov $d, $a", (copy $a)>;
def RET : Inst<(outs), (ins), "ret", (ret)>;
def input : IntrinsicInst<"", (outs i32:$d), (ins Imm<i32>:$index), "in $d, $index">;
def output : IntrinsicInst<"", (outs), (ins i32:$a), "out $a", writes>;

#ifndef WITHOUT_ABS
def ABS : Inst<(outs i32:$d), (ins i32:$a), "abs $d, $a", (abs $a)>;
#endif

def : Lacks<[], [], "the toy does very little">;
