include "machine.td"
def MOV : Inst<(ins i32:$d), (outs i32:$a), "mov $d, $a">;
def NEG : Inst<(outs i32:$a), (ins i32:$a), "neg $a, $a">;
def NOT : Inst<(outs i32:$d), (ins i32), "not $d">;
def : IntrinsicInst<"lanes", (outs), (ins Lanes<i32, 0>:$a), "lanes $a">;
def : IntrinsicInst<"space", (outs), (ins Pointer<9000, i32>:$a), "space $a">;
def Add : Inst<(outs), (ins), "add">;
def : Chip<"new", (with 3:$Version)>;
def Symbol : AddressMode<(ins symbol:$name), "$name", [(value $name)]>;

/* MESSAGES
error: these are the `ins`, which come after the `outs`
 --> tests/mistakes/declarations.td:2:30
  |
2 | def MOV : Inst<(ins i32:$d), (outs i32:$a), "mov $d, $a">;
  |                              ^^^^^^^^^^^^^

error: `$a` is declared twice
 --> tests/mistakes/declarations.td:3:36
  |
3 | def NEG : Inst<(outs i32:$a), (ins i32:$a), "neg $a, $a">;
  |                      ------        ^^^^^^
  |                      |
  |                      also here

error: this operand needs a name, as in `i32:$a`
 --> tests/mistakes/declarations.td:4:36
  |
4 | def NOT : Inst<(outs i32:$d), (ins i32), "not $d">;
  |                                    ^^^

error: 0 is not among 1 to 65535
 --> tests/mistakes/declarations.td:5:43
  |
5 | def : IntrinsicInst<"lanes", (outs), (ins Lanes<i32, 0>:$a), "lanes $a">;
  |                                           ^^^^^^^^^^^^^^^^

error: 9000 is not among 0 to 8191
 --> tests/mistakes/declarations.td:6:43
  |
6 | def : IntrinsicInst<"space", (outs), (ins Pointer<9000, i32>:$a), "space $a">;
  |                                           ^^^^^^^^^^^^^^^^^^^^^

error: `Add` and `ADD` are both `add` in Rust
  --> tests/mistakes/declarations.td:7:1
   |
 7 | def Add : Inst<(outs), (ins), "add">;
   | ^^^^^^^
   |
  ::: tests/machine.td:13:1
   |
13 | def ADD : Inst<(outs i32:$d), (ins i32:$a, i32:$b), "add $d, $a, $b", (add $a, $b)>;
   | ------- the other one

error: the chip `new` is declared twice
 --> tests/mistakes/declarations.td:8:1
  |
8 | def : Chip<"new", (with 3:$Version)>;
  | ^^^
  |
 ::: tests/machine.td:7:1
  |
7 | def : Chip<"new", (with 2:$Version)>;
  | --- also here

error: the generated Rust needs the name `Symbol`
 --> tests/mistakes/declarations.td:9:1
  |
9 | def Symbol : AddressMode<(ins symbol:$name), "$name", [(value $name)]>;
  | ^^^^^^^^^^
*/
