//! The numbers of blocks, and of the records in each. LLVM has several for one thing where its fields have changed.

pub mod block {
    pub const INFO: u64 = 0;
    pub const MODULE: u64 = 8;
    pub const ATTRIBUTE_LISTS: u64 = 9;
    pub const ATTRIBUTE_GROUPS: u64 = 10;
    pub const CONSTANTS: u64 = 11;
    pub const FUNCTION: u64 = 12;
    pub const SYMBOLS: u64 = 14;
    pub const METADATA: u64 = 15;
    pub const ATTACHMENTS: u64 = 16;
    pub const TYPES: u64 = 17;
    pub const STRINGS: u64 = 23;
    pub const SCOPES: u64 = 26;
}

pub mod module {
    pub const VERSION: u64 = 1;
    pub const TRIPLE: u64 = 2;
    pub const DATA_LAYOUT: u64 = 3;
    pub const ASSEMBLY: u64 = 4;
    pub const VARIABLE: u64 = 7;
    pub const FUNCTION: u64 = 8;
    pub const OLD_ALIAS: u64 = 9;
    pub const ALIAS: u64 = 14;
    pub const IFUNC: u64 = 18;
}

pub mod symbol {
    /// It has the offset of the body before the name.
    pub const FUNCTION: u64 = 3;
}

pub mod attribute {
    pub const ALIGN: u64 = 1;
    pub const ALWAYS_INLINE: u64 = 2;
    pub const BY_VALUE: u64 = 3;
    pub const NO_ALIAS: u64 = 9;
    pub const NO_INLINE: u64 = 14;
    pub const NO_RETURN: u64 = 17;
    pub const READ_NONE: u64 = 20;
    pub const READ_ONLY: u64 = 21;
    pub const SIGN_EXTEND: u64 = 24;
    pub const STACK_ALIGN: u64 = 25;
    pub const ZERO_EXTEND: u64 = 34;
    pub const IN_ALLOCA: u64 = 38;
    pub const SWIFT_ERROR: u64 = 47;
    pub const PREALLOCATED: u64 = 65;
    pub const BY_REFERENCE: u64 = 69;
    /// That of LLVM 22. A later one may change the code.
    pub const LAST: u64 = 105;
}

/// What follows the start of an attribute.
pub mod form {
    pub const KEY: u64 = 0;
    pub const KEY_AND_NUMBER: u64 = 1;
    pub const STRING: u64 = 3;
    pub const TWO_STRINGS: u64 = 4;
    pub const KEY_WITHOUT_TYPE: u64 = 5;
    pub const KEY_AND_TYPE: u64 = 6;
    pub const KEY_AND_RANGE: u64 = 7;
    pub const KEY_AND_RANGES: u64 = 8;
}

pub mod ty {
    pub const COUNT: u64 = 1;
    pub const VOID: u64 = 2;
    pub const FLOAT: u64 = 3;
    pub const DOUBLE: u64 = 4;
    pub const LABEL: u64 = 5;
    pub const OPAQUE: u64 = 6;
    pub const INTEGER: u64 = 7;
    pub const TYPED_POINTER: u64 = 8;
    pub const HALF: u64 = 10;
    pub const ARRAY: u64 = 11;
    pub const VECTOR: u64 = 12;
    pub const FP128: u64 = 14;
    pub const METADATA: u64 = 16;
    pub const STRUCT: u64 = 18;
    pub const NEXT_NAME: u64 = 19;
    pub const NAMED_STRUCT: u64 = 20;
    pub const FUNCTION: u64 = 21;
    pub const TOKEN: u64 = 22;
    pub const BFLOAT: u64 = 23;
    pub const POINTER: u64 = 25;
}

pub mod constant {
    pub const SET_TYPE: u64 = 1;
    pub const NULL: u64 = 2;
    pub const UNDEF: u64 = 3;
    pub const INTEGER: u64 = 4;
    pub const WIDE_INTEGER: u64 = 5;
    pub const FLOAT: u64 = 6;
    pub const AGGREGATE: u64 = 7;
    pub const STRING: u64 = 8;
    pub const C_STRING: u64 = 9;
    pub const BINARY: u64 = 10;
    pub const CAST: u64 = 11;
    pub const OLD_GEP: u64 = 12;
    pub const SELECT: u64 = 13;
    pub const EXTRACT_ELEMENT: u64 = 14;
    pub const INSERT_ELEMENT: u64 = 15;
    pub const SHUFFLE: u64 = 16;
    pub const COMPARE: u64 = 17;
    pub const RESIZING_SHUFFLE: u64 = 19;
    pub const INBOUNDS_GEP: u64 = 20;
    pub const DATA: u64 = 22;
    pub const GEP_WITH_INDEX: u64 = 24;
    pub const UNARY: u64 = 25;
    pub const POISON: u64 = 26;
    pub const GEP_WITH_RANGE: u64 = 31;
    pub const GEP: u64 = 32;
    pub const UNTYPED_ASSEMBLY: [u64; 3] = [18, 23, 28];
    pub const ASSEMBLY: u64 = 30;
}

pub mod instruction {
    pub const BLOCK_COUNT: u64 = 1;
    pub const BINARY: u64 = 2;
    pub const CAST: u64 = 3;
    pub const EXTRACT_ELEMENT: u64 = 6;
    pub const INSERT_ELEMENT: u64 = 7;
    pub const SHUFFLE: u64 = 8;
    pub const OLD_COMPARE: u64 = 9;
    pub const RETURN: u64 = 10;
    pub const BRANCH: u64 = 11;
    pub const SWITCH: u64 = 12;
    pub const UNREACHABLE: u64 = 15;
    pub const PHI: u64 = 16;
    pub const ALLOCA: u64 = 19;
    pub const LOAD: u64 = 20;
    pub const VA_ARG: u64 = 23;
    pub const EXTRACT_VALUE: u64 = 26;
    pub const INSERT_VALUE: u64 = 27;
    pub const COMPARE: u64 = 28;
    pub const SELECT: u64 = 29;
    pub const SAME_LOCATION: u64 = 33;
    pub const CALL: u64 = 34;
    pub const LOCATION: u64 = 35;
    pub const FENCE: u64 = 36;
    pub const OLD_UPDATE: u64 = 38;
    pub const ATOMIC_LOAD: u64 = 41;
    pub const GEP: u64 = 43;
    pub const STORE: u64 = 44;
    pub const ATOMIC_STORE: u64 = 45;
    pub const COMPARE_EXCHANGE: u64 = 46;
    pub const OPERAND_BUNDLE: u64 = 55;
    pub const UNARY: u64 = 56;
    pub const FREEZE: u64 = 58;
    pub const UPDATE: u64 = 59;
    pub const BLOCK_ADDRESS_USERS: u64 = 60;
    pub const FIRST_DEBUG_RECORD: u64 = 61;
    pub const LAST_DEBUG_RECORD: u64 = 66;
}

pub mod metadata {
    pub const STRING: u64 = 1;
    pub const VALUE: u64 = 2;
    pub const TUPLE: u64 = 3;
    pub const NEXT_NAME: u64 = 4;
    pub const DISTINCT_TUPLE: u64 = 5;
    pub const KIND: u64 = 6;
    pub const LOCATION: u64 = 7;
    pub const NAMED: u64 = 10;
    pub const FILE: u64 = 16;
    pub const SUBPROGRAM: u64 = 21;
    pub const LEXICAL_BLOCK: u64 = 22;
    pub const LEXICAL_BLOCK_FILE: u64 = 23;
    pub const STRINGS: u64 = 35;
    pub const ATTACHMENT: u64 = 36;
    pub const INDEX_OFFSET: u64 = 38;
    pub const INDEX: u64 = 39;
}
