//! What a node says about itself besides its operands.

bitflags::bitflags! {
    /// Promises and restrictions on one node. Descriptions test them by their names in lower case.
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u32 {
        const NUW = 1;
        const NSW = 1 << 1;
        const EXACT = 1 << 2;
        const DISJOINT = 1 << 3;
        const NNEG = 1 << 4;
        const INBOUNDS = 1 << 5;
        const NNAN = 1 << 6;
        const NINF = 1 << 7;
        const NSZ = 1 << 8;
        const ARCP = 1 << 9;
        const CONTRACT = 1 << 10;
        const AFN = 1 << 11;
        const REASSOC = 1 << 12;
        const VOLATILE = 1 << 13;
        /// The memory that is read never changes.
        const INVARIANT = 1 << 14;
        /// The loaded value's sign will be extended. The load may do that, and need not clear the rest of its register.
        const FOR_SEXT = 1 << 15;
        /// The node belongs to no block, as constants do, and is computed wherever it is used.
        const FLOATING = 1 << 16;
        /// Any other value would do as well as this constant.
        const UNDEFINED = 1 << 17;
        /// The node has an effect, so it stays even if nothing uses its result.
        const PINNED = 1 << 18;
    }
}

impl Flags {
    pub const FAST: Flags = Flags::NNAN
        .union(Flags::NINF)
        .union(Flags::NSZ)
        .union(Flags::ARCP)
        .union(Flags::CONTRACT)
        .union(Flags::AFN)
        .union(Flags::REASSOC);

    /// As descriptions spell them, with commas between.
    pub fn spelling(self) -> String {
        self.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(", ")
    }
}

/// The ordering of a memory access, from weakest to strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub enum Order {
    #[default]
    NotAtomic,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

impl Order {
    pub const ALL: [Order; 6] =
        [Order::NotAtomic, Order::Monotonic, Order::Acquire, Order::Release, Order::AcqRel, Order::SeqCst];

    pub fn acquires(self) -> bool {
        matches!(self, Order::Acquire | Order::AcqRel | Order::SeqCst)
    }

    pub fn releases(self) -> bool {
        self >= Order::Release
    }

    /// The weakest order that gives the guarantees of both.
    pub fn join(self, other: Order) -> Order {
        match (self.min(other), self.max(other)) {
            (Order::Acquire, Order::Release) => Order::AcqRel,
            (_, stronger) => stronger,
        }
    }
}

/// How a node touches memory. It is kept packed in the node's data word.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Access {
    pub space: u16,
    pub order: Order,
    /// [`Access::SYSTEM`], [`Access::SINGLE_THREAD`], or a scope that the target declares.
    pub scope: u8,
    /// In bytes; zero until lowering where the input gives none.
    pub align: u64,
    /// The size in memory of each value moved. A load clears the rest of a wider register.
    pub bytes: u8,
    /// How many consecutive values move at once.
    pub count: u8,
}

impl Access {
    pub const SYSTEM: u8 = 0;
    pub const SINGLE_THREAD: u8 = 1;

    pub fn new(space: u32, align: u64) -> Access {
        Access { space: space as u16, align, ..Access::default() }
    }

    /// The same access, `offset` bytes further on.
    pub fn at(self, offset: u64) -> Access {
        Access { align: 1 << (self.align | offset).trailing_zeros().min(32), ..self }
    }

    #[inline]
    pub fn pack(self) -> u64 {
        let [low, high] = self.space.to_le_bytes();
        let align = (u64::BITS - self.align.leading_zeros()) as u8;
        u64::from_le_bytes([low, high, self.order as u8, self.scope, align, self.bytes, self.count, 0])
    }

    #[inline]
    pub fn unpack(data: u64) -> Access {
        let [low, high, order, scope, align, bytes, count, _] = data.to_le_bytes();
        Access {
            space: u16::from_le_bytes([low, high]),
            order: Order::ALL.get(order as usize).copied().unwrap_or_default(),
            scope,
            align: 1u64 << (align % 64) >> 1,
            bytes,
            count,
        }
    }
}
