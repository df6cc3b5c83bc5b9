# Every domain that comes with envgen, by name. A built-in is NAME.py here, and any other is
# library/SECTOR/NAME.py. After a change, run `python docs/write_gallery.py`.
#
#   sector            the folder, and what `envgen library SECTOR` selects
#   description       one line; a model-written domain was designed from just this
#   customer_service  whether its users are the customers of a help desk
#   model_written     made by `envgen generate --describe`; false if left out
#   near              the public benchmark that it resembles, if any
#   held_out          kept for testing, never for training; false if left out

ad_manager:
  sector: media
  description: "An advertising console for signed-in account managers: campaigns, creatives, placements, budgets and delivery charges."
  customer_service: false
  model_written: true
  held_out: true

bank:
  sector: finance
  description: "The telephone desk of a retail bank: accounts, payments, cards, disputes and loans."
  customer_service: true
  near: tau2-bench (banking)

brokerage:
  sector: finance
  description: "The client desk of an investment broker: holdings, orders, cash transfers, commissions and yearly allowances."
  customer_service: true
  model_written: true
  near: BFCL (trading)

budget_sheets:
  sector: office
  description: "A spreadsheet service in which signed-in staff keep departmental budget workbooks: sheets, line items, transfers, locked periods and sharing."
  customer_service: false
  model_written: true

car_hire:
  sector: travel
  description: "The booking line of a car hire firm: reservations, vehicle classes, extra drivers, fuel and toll charges, and damage claims."
  customer_service: true
  model_written: true

city_permits:
  sector: government
  description: "The case system with which signed-in council officers handle building and street permits, inspections, fees and notices."
  customer_service: false
  model_written: true
  held_out: true

clinic:
  sector: health
  description: "The front desk of a veterinary clinic: appointments, refills, boarding, supplies and bills."
  customer_service: true

cloud_console:
  sector: developer_tools
  description: "A cloud console where signed-in engineers manage virtual machines, disks, snapshots, quotas and their projects' usage charges."
  customer_service: false
  model_written: true

code_host:
  sector: developer_tools
  description: "A code hosting service where signed-in developers manage repositories, pull requests, reviews, protected branches and releases."
  customer_service: false
  model_written: true

concert_hall:
  sector: leisure
  description: "The venue console of a concert hall, for signed-in event managers: hall hires, rehearsals, crews, equipment and settlements with promoters."
  customer_service: false
  model_written: true

dental_practice:
  sector: health
  description: "The reception of a dental practice: appointments, treatment plans, estimates, membership plans and accounts."
  customer_service: true
  model_written: true

deploy_pipeline:
  sector: developer_tools
  description: "A deployment console where signed-in engineers promote builds through environments, roll back, and manage feature flags and change freezes."
  customer_service: false
  model_written: true

energy_supplier:
  sector: utilities
  description: "The customer line of a gas and electricity supplier: tariffs, meter readings, bills, payment plans and house moves."
  customer_service: true
  model_written: true

expense_claims:
  sector: finance
  description: "An expenses tool for signed-in employees: receipts, card transactions, mileage, daily allowances, claims and approvals."
  customer_service: false
  model_written: true

farm_cooperative:
  sector: industry
  description: "The members' desk of a farmers' grain cooperative: deliveries, grading, storage, sale contracts, shared machinery and payouts."
  customer_service: true
  model_written: true
  held_out: true

ferry_line:
  sector: travel
  description: "The booking line of an island ferry company: sailings, vehicles, cabins, residents' fares and cancelled crossings."
  customer_service: true
  model_written: true
  held_out: true

file_drive:
  sector: office
  description: "A company's file drive, where signed-in staff organise folders and documents, share them, restore versions and stay within storage and confidentiality rules."
  customer_service: false
  model_written: true
  near: EnterpriseOps-Gym (drive)

freight_forwarder:
  sector: logistics
  description: "The shippers' desk of a freight forwarder: quotes, container bookings, customs papers, storage charges and cargo claims."
  customer_service: true
  model_written: true

hotel:
  sector: travel
  description: "The guest line of a small hotel group: bookings, extras, spa visits, bills and points."
  customer_service: true

hr_console:
  sector: human_resources
  description: "An HR console for signed-in line managers: leave, hiring, transfers, training and departures of their staff."
  customer_service: false
  model_written: true
  near: EnterpriseOps-Gym (HR)

it_desk:
  sector: operations
  description: "A company's IT help desk, for signed-in staff: tickets, hardware, software and access."
  customer_service: true

lab_console:
  sector: health
  description: "The console of signed-in technicians in a testing laboratory: samples, analyser runs, reagent lots, quality controls and the release of results."
  customer_service: false
  model_written: true
  held_out: true

mail_client:
  sector: office
  description: "A mail assistant with which signed-in office staff sort, label, forward and answer their mail, and manage drafts, filters and mailbox quotas under company retention rules."
  customer_service: false
  model_written: true
  near: WorkBench (email)

meal_kits:
  sector: food
  description: "The support desk of a meal-kit subscription: weekly boxes, recipes, allergies, delivery slots and credits."
  customer_service: true
  model_written: true

music_school:
  sector: education
  description: "The office of a music school, for parents: lessons, teachers, instrument hire, grade exams and term fees."
  customer_service: true
  model_written: true
  held_out: true

nursery:
  sector: education
  description: "The parents' office of a day nursery: sessions, funded hours, authorised collectors, meals and invoices."
  customer_service: true
  model_written: true

on_call:
  sector: developer_tools
  description: "An incident and on-call tool for signed-in engineers: alerts, incidents, rotas, escalations and follow-up reviews."
  customer_service: false
  model_written: true

parking_office:
  sector: government
  description: "A town's parking office for residents: permits, vehicles, visitors' vouchers, penalty notices and appeals."
  customer_service: true
  model_written: true

payroll_console:
  sector: human_resources
  description: "A payroll console for signed-in payroll officers: timesheets, pay runs, overtime, deductions and corrections to payslips."
  customer_service: false
  model_written: true

pension_fund:
  sector: finance
  description: "The members' line of a workplace pension fund: contributions, investment funds, switches, beneficiaries and transfers."
  customer_service: true
  model_written: true

pet_insurance:
  sector: finance
  description: "The customer line of a pet insurer: policies, premiums, claims and appeals."
  customer_service: true

pharmacy:
  sector: health
  description: "The counter of a community pharmacy: prescriptions, repeats, substitutes, co-payments and deliveries."
  customer_service: true
  model_written: true

plant_maintenance:
  sector: industry
  description: "A maintenance system for signed-in planners at a factory: machines, work orders, spare parts, technicians, safety lock-outs and inspections."
  customer_service: false
  model_written: true

procurement:
  sector: logistics
  description: "A purchasing system for signed-in buyers: requisitions, suppliers' quotes, purchase orders, goods receipts and invoice matching."
  customer_service: false
  model_written: true

property_manager:
  sector: property
  description: "The tenants' line of a residential letting agency: leases, rent ledgers, repairs, contractors' visits and deposits."
  customer_service: true
  model_written: true

public_library:
  sector: government
  description: "The members' desk of a public library service: loans, holds, fines, study rooms and events across its branches."
  customer_service: true
  model_written: true

rail_tickets:
  sector: travel
  description: "The passenger desk of a railway: tickets, railcards, seat reservations, pay-as-you-go fare caps and compensation for delays."
  customer_service: true
  model_written: true

removals:
  sector: property
  description: "The booking office of a house removals firm: surveys, inventories, vans and crews, packing, charges and breakage claims."
  customer_service: true
  model_written: true

restaurant_office:
  sector: food
  description: "The back office of a restaurant group, for signed-in managers: menus, recipes, stock, table bookings, shifts and tips."
  customer_service: false
  model_written: true

shop:
  sector: retail
  description: "The support desk of an online outdoor shop: orders, returns, coupons and store credit."
  customer_service: true
  near: tau2-bench (retail)

sports_club:
  sector: leisure
  description: "The members' desk of a tennis and squash club: memberships, court bookings, coaching, leagues and the bar account."
  customer_service: true
  model_written: true

streaming:
  sector: media
  description: "The support desk of a video streaming service: plans, profiles, devices, rentals, parental controls and charges."
  customer_service: true
  model_written: true

team_calendar:
  sector: office
  description: "A shared calendar with which signed-in office staff arrange meetings, answer invitations and book rooms and equipment across teams."
  customer_service: false
  model_written: true
  near: WorkBench (calendar)

telecom:
  sector: utilities
  description: "The support desk of a mobile network: lines, plans, bills, and phones that do not work."
  customer_service: true
  near: tau2-bench (telecom)

travel_desk:
  sector: office
  description: "A company's travel desk, where signed-in staff request business trips and book trains and lodging within budgets and approval rules."
  customer_service: false
  model_written: true
  near: BFCL (travel)

university_registry:
  sector: education
  description: "A university's registry desk for students: course enrolment, prerequisites, timetables, tuition charges and transcripts."
  customer_service: true
  model_written: true

warehouse:
  sector: logistics
  description: "The console with which signed-in warehouse supervisors receive, put away, count, move and pick stock across bins."
  customer_service: false
  model_written: true
