openapi: 3.0.3
info:
  title: Parcel courier customer API
  version: "2.1"
  description: Lets account holders send parcels, arrange pickups, redirect deliveries and make claims.
paths:
  /customers:
    get:
      operationId: findCustomer
      summary: Find a customer by email address.
      parameters:
        - {name: email, in: query, required: true, schema: {type: string, format: email}}
  /customers/{customerId}/addresses:
    parameters: [{$ref: "#/components/parameters/customerId"}]
    get: {operationId: listAddresses, summary: List the customer's address book.}
    post:
      operationId: addAddress
      summary: Add an address to the address book.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [label, street, city]
              properties:
                id: {type: string, readOnly: true}
                label: {type: string}
                street: {type: string}
                city: {type: string}
  /customers/{customerId}/shipments:
    parameters: [{$ref: "#/components/parameters/customerId"}]
    get:
      operationId: listShipments
      summary: List the customer's shipments.
      parameters:
        - name: status
          in: query
          schema: {type: string, enum: [created, in_transit, delivered, cancelled, lost]}
    post:
      operationId: createShipment
      summary: Buy a label for one parcel.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to, service, parcel]
              properties:
                to: {type: string, description: The id of an address in the address book.}
                service: {$ref: "#/components/schemas/Service"}
                parcel: {$ref: "#/components/schemas/Parcel"}
                signatureRequired: {type: boolean, default: false}
                metadata: {type: object}
  /shipments/{shipmentId}:
    parameters: [{$ref: "#/components/parameters/shipmentId"}]
    get: {operationId: getShipment, summary: Get one shipment.}
    patch:
      operationId: changeService
      summary: Change a shipment's service level.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [service]
              properties:
                service: {$ref: "#/components/schemas/Service"}
    delete: {operationId: cancelShipment, summary: Void a label and refund it.}
  /shipments/{shipmentId}/events:
    parameters: [{$ref: "#/components/parameters/shipmentId"}]
    get: {operationId: listTrackingEvents, summary: List a shipment's scans.}
  /shipments/{shipmentId}/redirect:
    parameters: [{$ref: "#/components/parameters/shipmentId"}]
    post:
      operationId: redirect-to-locker
      summary: Deliver to a parcel locker instead.
      parameters:
        - {name: lockerId, in: query, required: true, schema: {type: string}}
  /shipments/{shipmentId}/claims:
    parameters: [{$ref: "#/components/parameters/shipmentId"}]
    post:
      operationId: fileClaim
      summary: Claim for a lost, damaged or late parcel.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [kind, amount]
              properties:
                kind: {type: string, enum: [lost, damaged, late]}
                amount: {type: number, minimum: 0}
                details: {type: string}
  /claims/{claimId}/photo:
    put:
      operationId: uploadClaimPhoto
      parameters:
        - {name: claimId, in: path, required: true, schema: {type: string}}
      requestBody:
        content:
          image/jpeg:
            schema: {type: string, format: binary}
  /lockers:
    get:
      operationId: searchLockers
      summary: List the parcel lockers in a city.
      parameters:
        - {name: city, in: query, required: true, schema: {type: string}}
  /pickups:
    post:
      operationId: schedulePickup
      summary: Have a driver collect shipments.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              required: [shipmentIds, from, date]
              properties:
                shipmentIds: {type: array, items: {type: string}, minItems: 1}
                from: {type: string, description: The id of an address in the address book.}
                date: {type: string, format: date}
  /pickups/{pickupId}:
    delete:
      operationId: cancelPickup
      summary: Cancel a pickup.
      parameters:
        - {name: pickupId, in: path, required: true, schema: {type: string}}
components:
  parameters:
    customerId: {name: customerId, in: path, required: true, schema: {type: string}}
    shipmentId: {name: shipmentId, in: path, required: true, schema: {type: string}}
  schemas:
    Service: {type: string, enum: [economy, standard, express]}
    Parcel:
      type: object
      required: [weightGrams, size]
      properties:
        weightGrams: {type: integer, minimum: 1}
        size: {type: string, enum: [small, medium, large]}
