use std::fmt;

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ErrorKind {
    /// The input or an option is wrong.
    Invalid,
    /// The input is valid, but the compiler or the chip cannot do what it asks.
    Unsupported,
    /// The input is beyond a documented limit.
    Limit,
    /// The compiler is at fault.
    Internal,
    /// The code could not be written.
    Output,
}

/// Why compilation failed, and where in the input.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    offset: Option<u32>,
    message: String,
    missing_features: u128,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub fn new(kind: ErrorKind, offset: Option<u32>, message: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, offset, message: message.into(), missing_features: 0 }))
    }

    pub fn invalid(offset: u32, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Invalid, Some(offset), message)
    }

    pub fn unsupported(offset: u32, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Unsupported, Some(offset), message)
    }

    pub fn limit(offset: u32, message: impl Into<String>) -> Error {
        Error::new(ErrorKind::Limit, Some(offset), message)
    }

    /// Says which of the target's features, one for each bit, would let the input compile.
    pub fn for_want_of(mut self, features: u128) -> Error {
        self.0.missing_features = features;
        self
    }

    /// The same error, at another offset.
    pub fn at(mut self, offset: u32) -> Error {
        self.0.offset = Some(offset);
        self
    }

    /// Adds a line to the message.
    pub fn with_note(mut self, note: impl fmt::Display) -> Error {
        self.0.message += &format!("\n{note}");
        self
    }

    pub fn missing_features(&self) -> u128 {
        self.0.missing_features
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The byte, counted through all inputs, that the error is about; none for a wrong option.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset.map(|offset| offset as usize)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
