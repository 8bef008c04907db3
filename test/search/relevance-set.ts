// A small relevance set about an imaginary booking service for ferries. It is model-written and model-labelled.
// Many queries and prompts use other words than their answer does, so no ranker that matches words gets all of them.

/** Each note's description and body, by its name. */
export const NOTES: Record<string, [description: string, body: string]> = {
  "money-in-cents": [
    "Fares are integer cents; round once, after VAT",
    "Never use floats for a price. Rounding each leg separately made return tickets differ from the invoice by one cent.\n\nCall `roundFare` in src/pricing/fare.ts on the total only.",
  ],
  "departure-time-zones": [
    "Departure times are stored in UTC and shown in the port's time zone",
    "The browser's zone is wrong for a passenger who books from abroad. Sailings on the night when daylight saving ends were listed an hour early.\n\nFormat with `portTime(sailing)`.",
  ],
  "stripe-webhooks": [
    "Stripe delivers webhooks more than once, so handlers must be idempotent",
    "A retried `payment_intent.succeeded` event created a second booking and sent two confirmation emails.\n\nInsert the event id into processed_events in the same transaction, and return 200 if it is already there.",
  ],
  "migration-locks": [
    "Create indexes concurrently: a plain migration locks the bookings table",
    "The table has 40 million rows. Adding a column with a default, or an index, blocked checkout for nine minutes.\n\nAdd the column as nullable, backfill in batches, and set `lock_timeout` first.",
  ],
  "staging-database": [
    "The staging database listens on port 6543, behind PgBouncer",
    "Prepared statements fail there because the pooler runs in transaction mode. Connect through the bastion with `make tunnel`.",
  ],
  "flaky-seat-map": [
    "The seat map test is flaky unless animations are off",
    "Playwright clicks a cabin while the deck is still sliding in, and the run times out in CI. Set `reducedMotion` in the test. Do not add sleeps or retries.",
  ],
  "use-pnpm": [
    "Install dependencies with pnpm, never npm or yarn",
    "npm writes a package-lock.json and breaks the workspace links. Add a package with `pnpm add --filter`.",
  ],
  "release-freeze": [
    "No deploys to production on Fridays or before public holidays",
    "Weekend traffic is five times the usual and nobody is on call. A hotfix needs approval in the operations channel.",
  ],
  "vehicle-capacity": [
    "Car deck capacity is counted in lane metres, not in vehicles",
    "A caravan or trailer takes its length plus half a metre. Counting cars overbooked the morning crossing twice.\n\nVehicles above 2.1 metres only fit the lower deck.",
  ],
  "refund-policy": [
    "Cancellations are refunded in full until 48 hours before departure",
    "After that the passenger gets a voucher. If the operator cancels for weather, everyone gets their money back, including the booking fee.",
  ],
  "generated-client": [
    "src/api/client.ts is generated from openapi.yaml; do not edit it",
    "Change the schema and run `pnpm codegen`. Manual changes are overwritten by the next build.",
  ],
  "timetable-cache": [
    "The timetable is cached in Redis for ten minutes",
    "An edit in the admin panel looks stale until the key expires. Call `invalidateRoute` after every write to sailings. Availability is never cached.",
  ],
  "passenger-data-in-logs": [
    "Never log passport numbers or dates of birth",
    "Logs go to a third party and are kept for a year. Log the booking reference instead, and pass request bodies through `redact`.",
  ],
  translations: [
    "Every user-facing string needs Finnish, Swedish and Estonian translations",
    "Add the key to locales/en.json and run `pnpm i18n:extract`. A missing key shows its raw name on the page. Finnish labels are long, so check that buttons still fit.",
  ],
  "ticket-pdf-fonts": [
    "Ticket PDFs need the embedded Noto font",
    "The container has no system fonts, so names with õ or š print as empty boxes. The QR code must stay 3 cm wide for the gate scanners.",
  ],
  "port-authority-api": [
    "The port authority's manifest API allows 30 requests a minute",
    "It answers 429 with no Retry-After header, and bans the address after ten of those. Send manifests through the queue, with exponential backoff.",
  ],
  "feature-flags": [
    "Feature flags default to off and are removed within a month",
    "Declare them in src/flags.ts with an expiry date. The lint job fails once that date has passed.",
  ],
  "commit-style": [
    "Commit subjects are imperative, with no prefix or emoji",
    "The user dislikes conventional commits. Explain the reason in the body, and keep one change in each commit.",
  ],
  "no-database-mocks": [
    "Integration tests use a real Postgres, not mocks",
    "A mocked repository hid a broken constraint that then failed in production. Start the container with `make db`; each test runs in a transaction that is rolled back.",
  ],
  "session-cookie": [
    "The login cookie must be SameSite=Lax",
    "With Strict, customers who came back from their bank's 3-D Secure page were signed out and lost their basket.",
  ],
  "email-templates": [
    "Emails are written in MJML and must be checked in Outlook",
    "Outlook ignores flexbox and SVG images. Preview a template with `pnpm mail:preview`; locally, all mail goes to Mailpit.",
  ],
  "seat-holds": [
    "A seat is held for 15 minutes during checkout",
    "Holds are taken with SELECT FOR UPDATE SKIP LOCKED. Without that, two people could buy the last cabin at the same moment. A job releases expired holds.",
  ],
  "keyboard-access": [
    "The date picker must work with a keyboard and a screen reader",
    "The contract with the ministry requires WCAG 2.2 AA. Keep the focus ring visible, and run axe on each changed page.",
  ],
  "arm-images": [
    "Docker images are built for arm64",
    "Production runs on ARM machines. An image built on an Intel laptop crashes with `exec format error`; pass `--platform linux/arm64`.",
  ],
};

/** The turns of each session, the user's and the agent's in alternation. */
export const SESSIONS: Record<string, string[]> = {
  "double-charge": [
    "A customer was charged twice for one booking. Find out why.",
    "The pay button stays enabled while the request is in flight, so a double click creates two payment intents.",
    "Fix it on the server too.",
    "The endpoint now takes an idempotency key, and the button is disabled after the first click.",
  ],
  "payment-provider": [
    "Compare payment providers for us. We pay too much for each card payment.",
    "I compared the fees for a typical booking. A second provider is cheaper for bank payments, but has no payment links.",
    "Would a customer notice a change of provider? Is anyone charged more?",
    "No. The payment page and the booking flow stay the same. I would check the fees twice a year.",
  ],
  "slow-search": [
    "The route search takes four seconds in production.",
    "Each sailing loads its prices with a separate query. I replaced that N+1 with one join, and it now takes 180 ms.",
  ],
  "search-form": [
    "Redesign the search form: route first, then date, then passengers.",
    "The search form has the new order. The route field suggests ports as you type.",
    "Remember the last search too, and make the search button wider.",
    "The last route is kept in localStorage. The search results page is unchanged.",
  ],
  "memory-leak": [
    "The worker is killed every night with exit code 137.",
    "It runs out of memory. A heap snapshot shows that the PDF renderer never closes its browser pages. I close them in a finally block.",
  ],
  "node-upgrade": [
    "Upgrade to Node 22 and update the Docker image.",
    "Done. sharp needed version 0.33.4, and the worker and the PDF renderer start as before.",
    "Run all the tests.",
    "All tests pass. The image is 40 MB smaller and uses a little less memory.",
  ],
  "clock-change": [
    "Night sailings on 26 October show a duration that is an hour too short.",
    "The clocks go back that night, and `crossingMinutes` subtracted local times. It now subtracts UTC instants.",
  ],
  pets: [
    "Passengers want to bring dogs. Add pet-friendly cabins.",
    "Cabins have a new allows_pets column, and the cabin list has a filter for it.",
    "Charge a cleaning fee, except for guide dogs.",
    "The fee is added for each cabin, and waived for assistance animals.",
  ],
  "cabin-photos": [
    "The cabin list loads slowly on phones.",
    "Each cabin photo was a 3 MB JPEG. The cabin list now uses WebP thumbnails and lazy loading.",
  ],
  "csv-export": [
    "Accounting needs a monthly export of all bookings and refunds.",
    "I added a CSV export to the admin panel, streamed so that a large month fits in memory.",
    "Excel shows garbage instead of ä and ö.",
    "Excel needs a byte order mark to read UTF-8. The file now starts with one, and uses semicolons.",
  ],
  storm: [
    "A storm is coming. We need to cancel a sailing and tell everyone on it.",
    "The admin panel now has a bulk cancellation, which sends an SMS to each passenger and offers the next free departure.",
    "What about refunds?",
    "Anyone who declines the new departure is refunded automatically.",
  ],
  "login-attempts": [
    "Someone is trying thousands of passwords on the login page.",
    "I added a rate limit for each account and address, and a captcha after five failed attempts.",
  ],
  certificate: [
    "The site is down with a TLS error!",
    "The certificate expired because the renewal job could not answer its DNS challenge. I renewed it and added an alert.",
  ],
  "ci-time": [
    "CI takes 25 minutes. Make it faster.",
    "I cached the pnpm store and split the browser tests into four shards. The pipeline takes seven minutes.",
    "One shard failed with an error on the login page.",
    "Two tests shared an account. Each test now creates its own.",
  ],
};

/** Searches of notes and sessions together, each with the note or session that should come first. */
export const QUERIES: [query: string, answer: string][] = [
  ["customer charged twice", "double-charge"],
  ["payment idempotency key", "double-charge"],
  ["which payment provider had lower fees", "payment-provider"],
  ["why was the route search slow in production", "slow-search"],
  ["order of the fields in the search form", "search-form"],
  ["worker out of memory", "memory-leak"],
  ["pdf renderer browser pages", "memory-leak"],
  ["sharp 0.33.4", "node-upgrade"],
  ["crossing minutes", "clock-change"],
  ["wrong duration when the clock went back", "clock-change"],
  ["cabin fee for a dog", "pets"],
  ["allowsPets", "pets"],
  ["slow cabin list", "cabin-photos"],
  ["exporting refunds to excel", "csv-export"],
  ["broken umlauts in the spreadsheet", "csv-export"],
  ["texting passengers about a cancelled sailing", "storm"],
  ["login page rate limit", "login-attempts"],
  ["brute force protection", "login-attempts"],
  ["renewing expired certificates", "certificate"],
  ["how did we speed up the browser tests", "ci-time"],
  ["staging port", "staging-database"],
  ["port time zone", "departure-time-zones"],
  ["round fare", "money-in-cents"],
  ["locking the bookings table", "migration-locks"],
  ["how long do we hold a seat", "seat-holds"],
  ["seat map", "flaky-seat-map"],
  ["refund before departure", "refund-policy"],
  ["docker image platform", "arm-images"],
  ["what must not be logged", "passenger-data-in-logs"],
  ["tests with a real database", "no-database-mocks"],
  ["booking page captcha", "login-attempts"],
  ["cabin booking thumbnails", "cabin-photos"],
  ["run the tests through the bastion", "staging-database"],
  ["passenger booking voucher", "refund-policy"],
  ["add a caravan to a booking", "vehicle-capacity"],
  ["run tests with mailpit", "email-templates"],
];

/** Prompts, each followed by the notes that would help with it. */
export const PROMPTS: [prompt: string, ...notes: string[]][] = [
  ["the invoice total is off by a cent on return tickets", "money-in-cents"],
  ["add a 10% student discount to the fare", "money-in-cents"],
  ["show the departure time on the confirmation page", "departure-time-zones"],
  ["handle the charge.refunded webhook", "stripe-webhooks"],
  ["some people get two confirmation emails after paying", "stripe-webhooks"],
  ["add an index on bookings.customer_id", "migration-locks"],
  ["write a migration that adds a loyalty tier column", "migration-locks"],
  ['error: prepared statement "s0" already exists, but only on staging', "staging-database"],
  ["seat map test timed out again, just add a retry?", "flaky-seat-map"],
  ["npm install zod", "use-pnpm"],
  ["it's friday afternoon, can we still deploy this", "release-freeze"],
  ["let people book a motorbike with a trailer", "vehicle-capacity"],
  ["what does a passenger get back if they cancel the day before", "refund-policy"],
  ["my changes to client.ts keep disappearing", "generated-client"],
  ["I edited a sailing in the admin panel but the site still shows the old timetable", "timetable-cache"],
  ["log the whole request body when check-in fails", "passenger-data-in-logs"],
  ["the swedish page shows checkout.title instead of a heading", "translations"],
  ["add the cabin number to the ticket pdf", "ticket-pdf-fonts"],
  ["we get 429s when uploading manifests", "port-authority-api"],
  ["put the new checkout behind a flag", "feature-flags"],
  ["write a commit message for this", "commit-style"],
  ["mock the repository so the integration tests run faster", "no-database-mocks"],
  ["users are logged out after paying at their bank", "session-cookie"],
  ["the reminder email looks broken in outlook", "email-templates"],
  ["two customers bought the same cabin", "seat-holds"],
  ["replace the date picker with something prettier", "keyboard-access"],
  ["the pod dies right away: exec format error", "arm-images"],
  ["is the site usable for blind people?", "keyboard-access"],
  ["yes, go ahead"],
  ["thanks, that works now"],
  ["run the tests again"],
  ["no, change it back"],
  ["what does this function return?"],
  ["make the footer a bit darker"],
  ["fix the typo in the readme"],
  ["rename this variable to something clearer"],
  ["explain the difference between a type and an interface"],
  ["add a favicon"],
  ["split this file into two"],
  ["remove the unused imports"],
  ["why is my editor so slow today"],
  ["add a sitemap and a robots.txt"],
  ["show me the last five lines of the output"],
  ["write a short summary of what you did"],
  ["the map on the contact page is too small"],
  ["how much time would a rewrite in rust take"],
  ["sort the list of ports alphabetically"],
  ["use a switch statement here instead"],
  ["add a link to our privacy policy"],
  ["check the spelling on the about page"],
  ["keep going with the next step"],
  ["what is the name of that css property for rounded corners"],
];
