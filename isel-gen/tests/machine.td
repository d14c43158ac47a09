// A sound description, to which each case in mistakes/ adds one mistake.

include "prelude.td"

def Version : Setting;
def : Chip<"old", (with 1:$Version)>;
def : Chip<"new", (with 2:$Version)>;
def HasMultiply : Feature<(setuge Version, 2), "a new chip">;

def Word : RegisterClass<"r", [i32, f32, v2f16]>;
def Byte : RegisterClass<"b", [i8]>;

def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
def ADD_f16x2 : Inst<(outs v2f16:$d), (ins v2f16:$a, v2f16:$b), "add.f16x2 $d, $a, $b", (fadd $a, $b)>;

#ifndef CLAIMS_ALL
def : Lacks<[], [], "this machine is only for tests">;
#endif
