//! `isel-fuzz ll|bc|td SECONDS OUT [FOLDER…]` tries mutants for so much time, and saves one of each kind of finding in OUT.
//!
//! With `OPT` set to LLVM's `opt`, IR that only one of the two verifiers refuses is a finding too.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{env, fs};

use isel_fuzz::{Mutants, Verdict, attempt};
use regex_lite::Regex;

const SLOW: Duration = Duration::from_secs(5);
const HUNG: Duration = Duration::from_secs(60);

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [extension, seconds, out, folders @ ..] = &arguments[..] else {
        return Err("usage: isel-fuzz ll|bc|td SECONDS OUT [FOLDER...]".into());
    };
    let (seed, out) = (env::var("SEED").map_or_else(|_| Ok(fastrand::u64(..)), |seed| seed.parse())?, Path::new(out));
    let (current, end) =
        (out.join("current").with_extension(extension), Instant::now() + Duration::from_secs(seconds.parse()?));
    fs::create_dir_all(out)?;
    println!("seed {seed}; if this process dies, {} is why", current.display());
    let heartbeat = watchdog();
    let (mut rounds, mut accepted, mut seen, details) =
        (0u64, 0u64, BTreeSet::new(), Regex::new(r"\d+|`[^`]*`|'[^']*'|[%@]\S+")?);
    let mutants = Mutants::new(extension, &folders.iter().map(PathBuf::from).collect::<Vec<_>>(), seed);
    for mutant in mutants.take_while(|_| Instant::now() < end) {
        let (start, verdict) = (Instant::now(), attempt(&current, &mutant)?);
        (rounds, accepted) = (rounds + 1, accepted + u64::from(verdict == Verdict::Accepted));
        heartbeat.send(())?;
        let finding = match verdict {
            Verdict::Fault(message) => Some(message),
            _ if start.elapsed() > SLOW => Some(format!("slow: {}", mutant.0.display())),
            _ => env::var_os("OPT")
                .map(|opt| disagreement(opt.as_ref(), &current, verdict, rounds))
                .transpose()?
                .flatten(),
        };
        if let Some(line) = finding.as_ref().and_then(|finding| finding.lines().next())
            && seen.insert(details.replace_all(line, "").into_owned())
        {
            let path = out.join(format!("{seed}-{rounds}")).with_extension(extension);
            fs::write(&path, &mutant.1)?;
            println!("{}: {line}", path.display());
        }
    }
    println!("{rounds} mutants, {accepted} accepted, {} kinds of finding", seen.len());
    Ok(if seen.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Ends the process if it hears nothing for too long.
fn watchdog() -> mpsc::Sender<()> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        if std::iter::repeat_with(|| receiver.recv_timeout(HUNG)).find_map(Result::err)
            == Some(RecvTimeoutError::Timeout)
        {
            println!("no answer in {HUNG:?}");
            std::process::exit(1);
        }
    });
    sender
}

/// Most mutants are invalid, so only a few of those are put to `opt`.
fn disagreement(opt: &Path, input: &Path, ours: Verdict, round: u64) -> std::io::Result<Option<String>> {
    if ours == Verdict::Declined || ours != Verdict::Accepted && !round.is_multiple_of(16) {
        return Ok(None);
    }
    let theirs = Command::new(opt).args(["-passes=verify", "-disable-output"]).arg(input).output()?;
    let message = String::from_utf8_lossy(&theirs.stderr);
    let line = message.lines().find(|line| !line.contains("warning")).unwrap_or_default();
    Ok(match (ours, theirs.status.success()) {
        (Verdict::Accepted, false) => {
            Some(format!("only opt refuses: {}", line.rsplit("error: ").next().unwrap_or_default()))
        }
        (Verdict::Invalid(message), true) => Some(format!("only isel refuses: {message}")),
        _ => None,
    })
}
