//! The SQLite cache of one repository. It heals when it is damaged, and steps aside while it cannot be used.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use rusqlite::Connection;

use crate::base::sqlite::{self, Syncing};
use crate::base::{Error, Result, Warnings};

/// A store that keeps failing is tried again at least once in so many operations.
const LONGEST_REST: u32 = 64;

type Locate = Box<dyn FnOnce() -> Result<PathBuf> + Send>;

pub struct Store {
    file: LazyLock<Result<PathBuf>, Locate>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    disk: Option<Connection>,
    stand_in: Option<StandIn>,
    /// How many operations the next stand-in serves. It grows, since each change of store costs a rebuild.
    next_rest: u32,
    was_rebuilt: bool,
}

/// A database in memory, which serves while the file cannot.
struct StandIn {
    connection: Connection,
    trouble: String,
    operations_left: u32,
}

impl Store {
    /// Touches the disk only once it is used.
    pub fn at(file: Result<PathBuf>) -> Self {
        Self::located_by(move || file)
    }

    /// For a place that it takes a write to choose.
    pub fn located_by(locate: impl FnOnce() -> Result<PathBuf> + Send + 'static) -> Self {
        Self { file: LazyLock::new(Box::new(locate)), state: Mutex::default() }
    }

    /// Runs one operation's uses of the store, and says if the store was rebuilt or out of use. Only here
    /// does the file get another try, so an operation never reads from it what it wrote to a stand-in.
    pub fn operation<T>(&self, warnings: &Warnings, work: impl FnOnce() -> T) -> T {
        self.try_the_file_again();
        let outcome = work();
        let mut state = self.state();
        if let (true, Ok(file)) = (std::mem::take(&mut state.was_rebuilt), &*self.file) {
            warnings.add(format!("the cache {} was damaged and is being rebuilt", file.display()));
        }
        if let Some(StandIn { trouble, .. }) = &state.stand_in {
            warnings.add_once("no cache", format!("{trouble}; going on without a cache, which is slower"));
        }
        outcome
    }

    fn try_the_file_again(&self) {
        let mut state = self.state();
        let (Some(stand_in), Ok(file)) = (&mut state.stand_in, &*self.file) else { return };
        if stand_in.operations_left > 0 {
            stand_in.operations_left -= 1;
        } else if let Ok(disk) = sqlite::open(file, Syncing::Never)
            && disk.execute_batch("PRAGMA user_version = 0").is_ok()
        {
            (state.disk, state.stand_in) = (Some(disk), None);
        }
    }

    /// Runs `work` once `schema` has made its tables. If the store turns out to be damaged or unwritable,
    /// `work` runs again on an empty one.
    pub fn with<T>(
        &self,
        schema: &str,
        mut work: impl FnMut(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T> {
        let mut work = |connection: &mut Connection| {
            connection.execute_batch(schema)?;
            work(connection)
        };
        let mut state = self.state();
        let mut stand_in = match state.stand_in.take() {
            Some(stand_in) => stand_in,
            None => match self.on_disk(&mut state, &mut work) {
                Ok(done) => return Ok(done),
                Err(trouble) => state.new_stand_in(trouble)?,
            },
        };
        let done = work(&mut stand_in.connection).map_err(|_| beyond_help(&stand_in.trouble))?;
        state.stand_in = Some(stand_in);
        Ok(done)
    }

    fn on_disk<T>(
        &self,
        state: &mut State,
        work: &mut impl FnMut(&mut Connection) -> rusqlite::Result<T>,
    ) -> Result<T, String> {
        let file = self.file.as_ref().map_err(Error::to_string)?;
        let mut attempt = |slot: &mut Option<Connection>| {
            let mut connection = slot.take().map_or_else(|| sqlite::open(file, Syncing::Never), Ok)?;
            let done = work(&mut connection)?;
            *slot = Some(connection);
            Ok(done)
        };
        let mut outcome = attempt(&mut state.disk);
        if outcome.as_ref().is_err_and(sqlite::is_damage) && sqlite::remove(file).is_ok() {
            state.was_rebuilt = true;
            outcome = attempt(&mut state.disk);
        }
        outcome.map_err(|cause| format!("cannot use {}: {cause}", file.display()))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn new_stand_in(&mut self, trouble: String) -> Result<StandIn> {
        let connection = Connection::open_in_memory().map_err(|_| beyond_help(&trouble))?;
        let operations_left = self.next_rest;
        self.next_rest = LONGEST_REST.min(2 * operations_left + 1);
        Ok(StandIn { connection, trouble, operations_left })
    }
}

fn beyond_help(trouble: &str) -> Error {
    Error::incomplete(format!("{trouble}; run `warlock clean`"))
}
