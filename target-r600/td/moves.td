// Moves. Most become part of the instructions that use their results.

class Move<dag results = (outs Channel:$d), dag operands = (ins Word:$a), Unit unit = any_slot>
    : Op1<0x19, unit, "MOV", results, operands>;
def MOV : Move, OnFloats, Plays<copies>, Means<(copy $a)>;
def : Pat<(copy $a), (MOV $a)>;

// A MOV with a source of another kind.
class MoveOf<Operand kind, string source> : Inst<(outs Channel:$d), (ins kind:$a), "MOV $d, " # source>, Plays<copies>;
def MOV_NEGATED : MoveOf<Word, "-$a">, Takes<as_negated>, Means<(fneg $a)>;
def MOV_MAGNITUDE : MoveOf<Word, "|$a|">, Takes<as_magnitude>, Means<(fabs $a)>;
def MOV_ADDRESS : MoveOf<symbol, "$a">;
def : Unary<f32, fneg, MOV_NEGATED>;
def : Unary<f32, fabs, MOV_MAGNITUDE>;
def : Pat<(i32 (copy symbol:$a)), (MOV_ADDRESS $a)>;
