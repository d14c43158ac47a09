// Chips and address spaces.

// The `e_flags` of an object.
def Machine : Setting;
// Four slots and no trans unit, and a program ends with END.
def Cayman : Setting;
def Fma : Setting;
// A clause must not touch the branch stack at the edge of a row of this many elements. Zero where it may.
def FaultyStackRow : Setting;
def LocalWords : Setting;
// Private memory takes all four channels of its registers, because it does not fit in one.
def PacksPrivate : Setting;

class Evergreen<string name, int machine, int row, int fused = 0>
    : Chip<name, (with machine:$Machine, row:$FaultyStackRow, fused:$Fma, 8192:$LocalWords)>;
def : Evergreen<"cedar", 8, 8>;
def : Evergreen<"cypress", 9, 0, 1>;
def : Evergreen<"juniper", 10, 0>;
def : Evergreen<"redwood", 11, 4>;
def : Evergreen<"sumo", 12, 4>;
def : Evergreen<"barts", 13, 4>;
def : Evergreen<"caicos", 14, 4>;
def : Evergreen<"turks", 16, 4>;
def : Chip<"cayman", (with 15:$Machine, 1:$Cayman, 1:$Fma, 8160:$LocalWords)>;

def IsCayman : Feature<(setne Cayman, 0), "cayman">;
def BeforeCayman : Feature<(seteq Cayman, 0), "a chip before cayman">;
def HasFma : Feature<(setne Fma, 0), "cypress or cayman">;
def HasPackedPrivate : Feature<(setne PacksPrivate, 0), "packed private memory">;

// The hardware orders every access alike, so scopes only have to be known.
foreach name = ["agent", "workgroup", "wavefront", "one-as", "agent-one-as", "workgroup-one-as", "wavefront-one-as"] in
  def : Scope<name>;

defvar Flat = 0;
defvar Global = 1;
defvar Local = 3;
defvar Constant = 4;
defvar Private = 5;
defvar Input = 7;
