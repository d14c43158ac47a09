// Chips, versions and options.

def SmVersion : Setting;
def PtxVersion : Setting;
// 1 for an `f` chip, whose code runs on its family, and 2 for an `a` chip, whose code runs only on itself.
def Specificity : Setting;
def FlushDenormals : Setting;
def NoF16Math : Setting;
def ShortPointers : Setting;
def ApproximateLog2 : Setting;
// 0 never fuses a multiply and an add, 1 fuses where the input allows it, and 2 always does.
def Contraction : Setting;

// Each chip with the first PTX version that knows it.
class Sm_<int sm, int ptx, string suffix = "">
    : Chip<"sm_" # sm # suffix,
           (with sm:$SmVersion, ptx:$PtxVersion,
                 !cond(!eq(suffix, "a"): 2, !eq(suffix, "f"): 1, true: 0):$Specificity)>;
foreach chip = [[20, 32], [21, 32], [30, 32], [32, 40], [35, 32], [37, 41], [50, 40], [52, 41], [53, 42], [60, 50],
                [61, 50], [62, 50], [70, 60], [72, 61], [75, 63], [80, 70], [86, 71], [87, 74], [88, 90], [89, 78],
                [90, 78]] in
  def : Sm_<chip[0], chip[1]>;
def : Sm_<90, 80, "a">;
foreach chip = [[100, 86], [101, 86], [103, 88], [107, 94], [110, 90], [120, 87], [121, 88]] in {
  def : Sm_<chip[0], chip[1]>;
  def : Sm_<chip[0], chip[1], "a">;
  def : Sm_<chip[0], !if(!lt(chip[1], 88), 88, chip[1]), "f">;
}

class Sm<int version> : Feature<(setuge SmVersion, version), "sm_" # version>;
class Ptx<int version> : Feature<(setuge PtxVersion, version),
                                 "PTX " # !div(version, 10) # "." # !sub(version, !mul(!div(version, 10), 10))>;
class Since<int sm, int ptx> : Requires<[Sm<sm>, Ptx<ptx>]>;

def Sm90a : Feature<(and (seteq SmVersion, 90), (seteq Specificity, 2)), "sm_90a">;
// What only the `a` and `f` variants of some chips have.
class Special<int first, int last, string text, int specificity = 1>
    : Feature<(and (setuge SmVersion, first), (setule SmVersion, last), (setuge Specificity, specificity)), text>;
def SpecialFrom90 : Special<90, 999, "sm_90a or a later `a` or `f` chip">;
def SpecialFrom100 : Special<100, 999, "an `a` or `f` chip from sm_100">;
def HasTensorMemory : Special<100, 119, "an `a` or `f` chip from sm_100 to sm_110">;
def HasRelaxedCopies : Special<90, 119, "an `a` or `f` chip from sm_90 to sm_110">;
def Sm107f : Special<107, 107, "sm_107a or sm_107f">;
def Sm120f : Special<120, 129, "sm_120a or sm_120f">;
def Sm120a : Special<120, 129, "sm_120a", 2>;
def Sm100f : Feature<(and (or (seteq SmVersion, 100), (seteq SmVersion, 103), (seteq SmVersion, 107)),
                          (setuge Specificity, 1)),
                     "sm_100a or sm_100f">;
def IsArchitectureSpecific : Feature<(seteq Specificity, 2), "an `a` chip">;
def HasIntegerTensors
    : Feature<(and (or (seteq SmVersion, 100), (seteq SmVersion, 101), (seteq SmVersion, 110)), (seteq Specificity, 2)),
              "sm_100a or sm_110a">;

def HasUnsynchronisedWarps : Feature<(not (and Sm<70>, Ptx<64>)), "a chip before sm_70 or PTX before 6.4">;
def HasWideRegisters : Feature<(and Sm<70>, Ptx<83>), "sm_70 and PTX 8.3">;
def HasEightBitFloats : Feature<(or (and Sm<89>, Ptx<81>), (and Sm<90>, Ptx<78>)), "sm_89 and PTX 8.1">;
def HasAliases : Feature<(and Sm<30>, Ptx<63>), "PTX 6.3">;
def HasByteMasks : Feature<(value Ptx<71>), "PTX 7.1">;
def HasLargeParameters : Feature<(and Sm<70>, Ptx<81>), "sm_70 and PTX 8.1">;
def HasBlocksAsClusters : Feature<(and Sm<90>, Ptx<90>), "sm_90 and PTX 9.0">;
def HasShortPointers : Feature<(setne ShortPointers, 0), "-nvptx-short-ptr">;
def HasF16Math : Feature<(and Sm<53>, (not NoF16Math)), "sm_53">;
def HasOrdering : Feature<(and Sm<70>, Ptx<60>), "sm_70">;
def HasClusters : Feature<(and Sm<90>, Ptx<78>), "sm_90">;
def Flushes : Feature<(setne FlushDenormals, 0), "flushing of denormals">;
def MayFuse : Feature<(setuge Contraction, 1), "-fp-contract=on">;
def AlwaysFuses : Feature<(seteq Contraction, 2), "-fp-contract=fast">, Grants<[contract]>;
def HasApproximateLog2 : Feature<(setne ApproximateLog2, 0), "-nvptx-approx-log2f32">;

def block : Scope<"block">;
def cluster : Scope<"cluster">;
def device : Scope<"device">;
