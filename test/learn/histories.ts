// Model-written histories. A line is a session, whose turns are the user's and the agent's in alternation.
// A user's turn that starts with a letter and a colon gives the rule of that letter.
export const HISTORIES = {
  "a phone app": {
    instructions: "- Screens go through the navigator; never call `Linking.openURL` directly.\n",
    sessions: `
      Build the settings screen | Done, with inline styles. | A: No inline styles, put them in a StyleSheet | Moved to a StyleSheet. | run the tests | All pass.
      The app always crashes when the keyboard opens | Fixed the inset. | Don't call Linking.openURL, go through the navigator | Changed. | commit it | Committed.
      Add a share button | Installing expo-sharing. | B: Hold on. Check with me before adding any dependency. | Understood, I will ask first. | Skip the animation for now | Skipped. | run the tests | All pass.
      Profile header needs an avatar | Added, styled inline. | A: Inline styling again. We keep styles in the StyleSheet at the bottom | Moved. | It always crashes on Android when rotating | Fixed.
      B: I want a date picker on the booking form, two months visible. As usual, no new packages without asking me. | Built from what we have. | Skip the animation for now | Skipped. | commit it | Committed.
      Always write labels in title case | Done. | Never use Linking.openURL directly | Changed. | run the tests | All pass.
      Add the help page | Added. | Labels in title case, always | Changed.
      C: Design changed their mind: labels are sentence case from now on, no more title case | Updated 14 labels. | commit it | Committed.
      Add a delete dialog | Added "Delete This Item". | C: Sentence case for labels please | Changed.`,
  },
  "a Go service": {
    instructions: "# Ledger\n\nWrap errors with `%w` and some\ncontext before you return them.\n",
    sessions: `
      Add a refunds endpoint | Added; it panics on bad input. | A: We never panic in handlers, return a 400 | Returned a 400. | Always wrap errors with %w | Wrapped. | push it | Pushed.
      panic: runtime error: index out of range, this should never happen | Added a bounds check. | Try again | Passing. | Name it total here, not sum | Renamed. | Same in the other file, total not sum | Renamed.
      Write tests for the importer | Added, with a mocked database. | B: Don't mock the DB. Tests run against the real Postgres container. | Switched to the container. | push it | Pushed.
      Parse the currency header | Done, with MustParse, which panics. | A: No panics on a request path | Now returns an error. | Errors must be wrapped with %w, you forgot | Wrapped.
      B: Cover the reconciliation job with tests before Thursday. Real database as always, fakes have hidden too many bugs. | Covered. | Why is the job always late? | The cron is in UTC. | Try again | Passing.
      Bump the linter | Bumped, and committed to main. | C: Never commit straight to main, make a branch | Moved to a branch. | Don't touch the importer yet | Left alone.
      Fix the typo in the banner | Fixed and pushed to master. | C: You pushed to master again. Branch and PR, every time. | Opened a PR. | Don't touch the importer yet | Left alone.`,
  },
  "a notebook of experiments": {
    instructions: "Python 3.12, managed with uv.\n",
    sessions: `
      Train a baseline | Trained. Here is a long summary of all I did. | A: I don't need a recap at the end, I can read the diff | Understood. | plot the loss | Plotted.
      Split the data | Split at random. | B: Always set the seed so runs are reproducible | Seeded. | UserWarning: this overload is deprecated and will never be restored | Replaced it.
      Try dropout 0.3 | Done. To summarise: three changes. | A: Stop summarizing what you did | Will do. | plot the loss | Plotted. | Use the small model for this one | Switched.
      B: Run a sweep over five learning rates tonight. Fix the random seed like we do for every experiment. | Started. | The loss never goes down | The labels were shuffled.
      Load the new CSV | Loaded with pandas. | C: Use polars, not pandas | Rewritten. | The validation loss never goes down | Fixed a leak. | Use the small model for this one | Switched.
      Join the two tables | Joined with pandas.merge. | C: polars instead of pandas please | Rewritten. | Never delete checkpoints | Understood.`,
  },
};
