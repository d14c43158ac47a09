//! A language server for `.td` files, on standard input and output.
//!
//! Messages are plain JSON values: the few that are used do not pay for the tables of a crate of protocol types.

mod complete;
mod diagnostics;
mod hover;
mod navigate;
mod places;
mod workspace;

use std::error::Error;
use std::time::Duration;

use isel_dsl::{Options, Sources};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, json};

use workspace::Workspace;

/// How long typing must pause before the description is checked.
const PAUSE: Duration = Duration::from_millis(120);

/// Serves until the editor says to stop.
pub fn serve(options: Options) -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [".", "!", "$"] },
        "definitionProvider": true, "referencesProvider": true, "hoverProvider": true,
        "documentSymbolProvider": true, "documentFormattingProvider": true,
    });
    let about = json!({ "name": "isel", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities, "serverInfo": about }))?;
    let is_shut_down = run(&connection, &mut Workspace::new(options)?)?;
    drop(connection);
    threads.join()?;
    if is_shut_down { Ok(()) } else { Err("the editor left without a shutdown".into()) }
}

fn run(connection: &Connection, workspace: &mut Workspace) -> Result<bool, Box<dyn Error>> {
    let (mut is_stale, mut published) = (false, vec![]);
    loop {
        let receiver = &connection.receiver;
        match if is_stale { receiver.recv_timeout(PAUSE) } else { receiver.recv().map_err(Into::into) } {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => return Ok(true),
            Ok(Message::Request(request)) => connection.sender.send(answer(workspace, request).into())?,
            Ok(Message::Notification(notification)) => is_stale |= obey(workspace, &notification).is_some(),
            Ok(Message::Response(_)) => {}
            Err(cause) if cause.is_disconnected() => return Ok(false),
            Err(_) => {
                for parameters in diagnostics::all(workspace, &mut published) {
                    connection
                        .sender
                        .send(Notification::new("textDocument/publishDiagnostics".into(), parameters).into())?;
                }
                is_stale = false;
            }
        }
    }
}

/// `None` if nothing has changed.
fn obey(workspace: &mut Workspace, Notification { method, params }: &Notification) -> Option<()> {
    let uri = params["textDocument"]["uri"].as_str()?;
    match method.strip_prefix("textDocument/")? {
        "didOpen" => workspace.edit(uri, params["textDocument"]["text"].as_str()?),
        "didChange" => workspace.edit(uri, params["contentChanges"].as_array()?.last()?["text"].as_str()?),
        "didSave" => workspace.forget(),
        "didClose" => workspace.close(uri),
        _ => return None,
    }
    Some(())
}

fn answer(workspace: &mut Workspace, Request { id, method, params }: Request) -> Response {
    let path = places::path(params["textDocument"]["uri"].as_str().unwrap_or_default());
    let query: fn(&workspace::View, u32, &Value) -> Option<Value> = match method.as_str() {
        "textDocument/formatting" => return Response::new_ok(id, formatting(workspace, &path)),
        "textDocument/definition" => |view, at, _| navigate::definition(view, at),
        "textDocument/references" => {
            |view, at, params| navigate::references(view, at, params["context"]["includeDeclaration"] == true)
        }
        "textDocument/documentSymbol" => |view, _, _| Some(navigate::outline(view)),
        "textDocument/hover" => |view, at, _| hover::at(view, at),
        "textDocument/completion" => |view, at, _| Some(complete::at(view, at)),
        _ => return Response::new_err(id, ErrorCode::MethodNotFound as i32, format!("isel does not do {method}")),
    };
    let view = workspace.view(&path);
    Response::new_ok(id, view.and_then(|view| query(&view, places::offset(view.text(), &params["position"]), &params)))
}

/// A file with a syntax error stays as it is; its diagnostics say why.
fn formatting(workspace: &Workspace, path: &std::path::Path) -> Option<Value> {
    let file = workspace.options.read(path).ok()?;
    let old = file.text.clone();
    let new = isel_dsl::format(file, &mut Sources::default()).ok()?;
    let end = places::position(&old, old.matches('\n').count(), old.len());
    let edit = json!({ "range": { "start": { "line": 0, "character": 0 }, "end": end }, "newText": new });
    Some(Value::from_iter((new != old).then_some(edit)))
}
