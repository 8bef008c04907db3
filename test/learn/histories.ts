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
  "a shop": {
    instructions: "# Shop\nLaravel. Format with Pint before committing.\n",
    sessions: `
      Add a coupon field to checkout | Added, editing the original migration. | A: That migration already ran. Make a new one, old migrations are never edited | Made a new migration. | run pint | Formatted. | ship it | Pushed.
      Cart total is off by a cent | It was float rounding. | B: Money is integers in cents here, no floats | Converted to integer cents. | Always run Pint before you commit | Ran it. | Leave the tax bit alone for now | OK.
      A: Orders need a gift note column, nullable, 200 chars. Put it in a fresh migration since we treat existing ones as immutable, then show it on the packing slip. | Done. | The slip is blank on Safari | Fixed the print CSS. | ship it | Pushed.
      PHP Warning: Undefined array key "sku", always null in Cart.php line 12 | Guarded it. | Still blank on Safari | Fixed the font. | run pint | Formatted.
      B: Shipping surcharge for islands, 4.50 flat. Store the amount as whole cents like every other price. Add a test. | Added. | Make the badge green, not blue | Changed. | The other badge too, green not blue | Changed.
      Emails go out twice | Removed a duplicate listener. | All emails should go through Mailgun | Configured. | You forgot Pint again | Ran it.
      Add a welcome email | Added using SMTP. | Mailgun for everything we send, remember | Switched. | ship it | Pushed.
      C: We left Mailgun. Use Postmark from now on. | Switched the driver. | Don't migrate the old templates yet | OK.
      Password reset email | Added via Mailgun. | C: Postmark, Mailgun is gone | Switched. | Add an index on orders.email | Edited the create_orders migration. | A: Not in the old migration! New file. | Added a new one.`,
  },
  firmware: {
    instructions: "C11 for STM32. No printf in interrupt handlers.\n",
    sessions: `
      Write a ring buffer for the UART | Done, allocated with malloc. | A: No heap on this target. Static buffers only. | Made it static. | build it | Built. | flash | Flashed.
      Sensor reads return zero | The clock was off. | Never printf from an ISR | Removed. | Use 400k for this one | Set. | build it | Built.
      A: Need a parser for the modem's responses, they can be up to 512 bytes. Same constraint as ever, no dynamic allocation, so size things at compile time. | Done. | It hangs after the third response | Reset the index.
      Add a CRC routine | Added, using int and long. | B: Fixed-width types please, uint32_t and friends | Changed. | warning: comparison is always true due to limited range of data type | Fixed. | flash | Flashed.
      Add the watchdog | Added. Shall I flash it? | C: Don't flash unless I say so, the board is on a live rig | Understood. | printf in the handler again, take it out | Removed.
      Timer driver | Added, with unsigned int counters. | B: We don't use bare int. stdint types everywhere. | Changed to uint16_t. | It still hangs sometimes | Added a timeout.
      Queue for log records | Done with calloc, and flashed. | A: calloc is still the heap. Use a static pool | Static pool added. | C: And you flashed without asking. Always wait for my go. | Sorry.`,
  },
  "a web app": {
    instructions: "Next.js app. Use pnpm.\n",
    sessions: `
      Make a pricing page | Done, with a default export. | A: named exports only pls | Changed. | lgtm, commit | Committed with a long message. | B: keep commit msgs to one line | OK.
      login is broken on mobile | Fixed the cookie flag. | pnpm not npm!! | Reinstalled. | dont bother with tests for this, its a spike | OK.
      add a toast component | Added, typed props as any. | C: no \`any\`. ever. give it a real type or use unknown | Typed. | lgtm, commit | Committed.
      A: pull the table logic out into a hook, and export it by name, we never do default exports. also memoize the columns | Done. | login is broken again | Session expired early; fixed.
      wire up the billing webhook | Done; cast the payload as any. | C: you cast to any again, type the payload properly | Typed with zod. | commit | Committed, with a 12 line body. | B: way too long, single line commit messages | Amended.
      Type error: Property 'id' does not exist on type 'never'. | Narrowed it. | always use pnpm here | OK. | make the header sticky | Done. | no, not sticky on mobile | Changed.
      dark mode toggle | Added. | no, put it in the footer | Moved. | dont add tests yet | OK. | lgtm, commit | Committed.`,
  },
  playbooks: {
    instructions: "Ansible playbooks. Secrets live in Vault.\n",
    sessions: `
      Install nginx on the web hosts | Done with the shell module. | A: Use the proper modules instead of shell, tasks have to be idempotent | Switched to apt. | lint it | Clean.
      Rotate the TLS certs | Running against all hosts. | B: Wait. Dry run first, always. --check --diff and show me. | Ran in check mode. | go ahead | Applied.
      fatal: [db1]: UNREACHABLE! host key verification always fails | Updated known_hosts. | Never put secrets in the vars file, Vault only | Moved. | Skip db2 this time | Skipped.
      B: Roll the new sshd config to the bastions. Do a check-mode pass and let me read the diff before anything real happens, like we always do. | Here is the diff. | go ahead | Applied. | lint it | Clean.
      Add a cron for log cleanup | Added through a shell command. | A: There's a cron module for that. Shelling out is a last resort. | Switched. | Skip db2 this time | Skipped.
      The deploy always times out on web3 | Its disk was full. | Passwords go in Vault, always | Moved. | C: Answer in German please, always | Verstanden.
      Add swap to the workers | Added a swap file. | C: German, please. I keep telling you | Entschuldigung. | web3 always times out | Cleared the disk.`,
  },
};
