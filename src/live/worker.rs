//! A background thread on which only the latest request matters.

use std::sync::mpsc::{self, Sender};
use std::thread;

use crate::base::Cancel;

type Job = Box<dyn FnOnce() + Send>;

/// Runs one job at a time. A new job asks the running one to stop and replaces any that waits, so
/// results arrive in the order of their requests.
pub struct Worker {
    jobs: Sender<Job>,
    newest: Cancel,
}

impl Worker {
    pub fn start() -> Self {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || {
            while let Ok(job) = queue.recv() {
                queue.try_iter().last().unwrap_or(job)();
            }
        });
        Self { jobs, newest: Cancel::new() }
    }

    pub fn submit(&mut self, job: impl FnOnce(&Cancel) + Send + 'static) {
        let cancel = Cancel::new();
        std::mem::replace(&mut self.newest, cancel.clone()).cancel();
        _ = self.jobs.send(Box::new(move || job(&cancel)));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.newest.cancel();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_job_cancels_the_running_one_and_skips_those_between() {
        let (report, reports) = mpsc::channel();
        let (release, released) = mpsc::channel();
        let mut worker = Worker::start();
        let first = report.clone();
        worker.submit(move |cancel| {
            first.send((0, cancel.is_cancelled())).unwrap();
            released.recv().unwrap();
            first.send((0, cancel.is_cancelled())).unwrap();
        });
        assert_eq!(reports.recv(), Ok((0, false)));
        for number in 1..=3 {
            let report = report.clone();
            worker.submit(move |cancel| report.send((number, cancel.is_cancelled())).unwrap());
        }
        release.send(()).unwrap();
        assert_eq!([reports.recv(), reports.recv()], [Ok((0, true)), Ok((3, false))]);
    }
}
