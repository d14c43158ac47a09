//! The metadata nodes that give lines.

use super::Parser;
use crate::debug::DebugNode;
use crate::{Position, Result};

impl<'a> Parser<'a, '_> {
    /// Reads a node if it is a location, a scope of code or a file.
    pub(super) fn debug_node(&mut self) -> Result<Option<DebugNode<'a>>> {
        let start = self.lexer;
        let is_distinct = self.eat_word("distinct");
        let kind = self.word_from(1);
        // A subprogram that is not distinct only declares a member.
        if !(matches!(kind, b"DILocation" | b"DIFile" | b"DILexicalBlock" | b"DILexicalBlockFile")
            || kind == b"DISubprogram" && is_distinct)
        {
            self.lexer = start;
            return Ok(None);
        }
        self.advance(1 + kind.len());
        self.expect(b'(')?;
        let (mut line, mut column, mut scope, mut inlined_at, mut file) = (0, 0, None, None, None);
        let (mut name, mut linkage_name, mut directory) = (None, None, None);
        self.list(b')', |parser| {
            let field = parser.take_word();
            parser.expect(b':')?;
            match (field, parser.peek(), parser.ahead(1)) {
                (b"line", ..) => line = parser.number()? as u32,
                (b"column", ..) => column = parser.number()? as u32,
                (b"name" | b"filename", b'"', _) => name = Some(parser.string()?),
                (b"linkageName", b'"', _) => linkage_name = Some(parser.string()?),
                (b"directory", b'"', _) => directory = Some(parser.string()?),
                (b"scope" | b"inlinedAt" | b"file", b'!', b'0'..=b'9') => {
                    parser.advance(1);
                    let slot = if field == b"scope" {
                        &mut scope
                    } else if field == b"file" {
                        &mut file
                    } else {
                        &mut inlined_at
                    };
                    *slot = Some(parser.key()?);
                }
                (_, b'"', _) => drop(parser.string()?),
                (_, b'!', _) => drop(parser.metadata()?),
                _ => while !parser.take_word().is_empty() && parser.eat(b'|') {},
            }
            Ok(())
        })?;
        Ok(Some(match kind {
            b"DILocation" => {
                DebugNode::Location(Position { line, column, scope: scope.unwrap_or(u64::MAX), inlined_at })
            }
            b"DIFile" => DebugNode::file(&directory.unwrap_or_default(), &name.unwrap_or_default()),
            b"DISubprogram" => DebugNode::Scope { parent: None, file, name: linkage_name.or(name) },
            _ => DebugNode::Scope { parent: scope, file, name: None },
        }))
    }
}
